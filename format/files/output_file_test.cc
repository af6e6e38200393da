#include "format/files/output_file.h"

#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <functional>

#include "format/testing/scratch_folder.h"

namespace {

std::function<void(int descriptor)> on_sync;

}  // namespace

// It stands in front of the C library's, since only a crash would show what was synced.
extern "C" int fsync(int descriptor) {
  if (on_sync) {
    on_sync(descriptor);
  }
  return static_cast<int>(syscall(SYS_fsync, descriptor));
}

namespace graphrun {

TEST_CASE("an unfinished file leaves the old one whole, and nothing else") {
  const ScratchFolder folder;
  OutputFile(folder.write("a", "old")).write("new");
  CHECK(folder.read("a") == "old");
  CHECK(folder.file_count() == 1);
}

TEST_CASE("of two writers of one file, the later to finish wins whole") {
  const ScratchFolder folder;
  OutputFile first(folder / "a");
  OutputFile second(folder / "a");
  first.write("first");
  second.write("second");
  second.commit();
  const FileBytes being_read = read_file(folder / "a");
  first.commit();
  CHECK(being_read.text() == "second");
  CHECK(folder.read("a") == "first");
  CHECK(folder.file_count() == 1);
}

TEST_CASE("writing through a link keeps the link, and the permissions") {
  namespace fs = std::filesystem;
  const ScratchFolder folder;
  fs::permissions(folder.write("a", "old"), fs::perms::owner_all);
  fs::create_symlink("a", folder / "link");
  write_file(folder / "link", "new");
  CHECK(folder.read("a") == "new");
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(fs::status(folder / "a").permissions() == fs::perms::owner_all);
}

TEST_CASE("an unwritable path or a full disk is the machine's fault") {
  const ScratchFolder folder;
  CHECK_THROWS_AS(write_file(folder / "missing/a", "text"), MachineError);
  CHECK_THROWS_AS(write_file(folder.path(), "text"), MachineError);
  if (std::filesystem::is_character_file("/dev/full")) {
    CHECK_THROWS_WITH(write_file("/dev/full", "text"), mentions("No space"));
  }
}

TEST_CASE("a synced file reaches the disk before its rename, and its folder after") {
  const ScratchFolder folder;
  OutputFile file(folder.write("a", "old"));
  file.write("new");
  std::vector<std::string> events;
  on_sync = [&](int descriptor) {
    struct stat status {};
    fstat(descriptor, &status);
    events.push_back(str(S_ISDIR(status.st_mode) ? "folder, " : "file, ", folder.read("a")));
  };
  file.commit(Durability::Synced);
  on_sync = nullptr;
  CHECK(events == std::vector<std::string>{"file, old", "folder, new"});
}

}  // namespace graphrun
