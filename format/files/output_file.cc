#include "format/files/output_file.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <memory>
#include <utility>

#include "format/files/input_file.h"
#include "format/files/mapped_files.h"
#include "kernels/support/error.h"

namespace graphrun {
namespace {

namespace fs = std::filesystem;

std::atomic<const char*> unfinished = nullptr;

}  // namespace

OutputFile::OutputFile(const fs::path& path) : path_(path), target_(path) {
  check_mapped_files_often();
  struct stat status {};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (is_descriptor_path(path) || (exists && !S_ISREG(status.st_mode))) {
    descriptor_ = path == "/dev/stdout" ? dup(STDOUT_FILENO)
                                        : open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (descriptor_ < 0) {
      fail_to_write();
    }
    return;
  }
  if (exists) {
    // Renaming would replace a read-only file, or the link to a file.
    if (access(path.c_str(), W_OK) != 0) {
      fail_to_write();
    }
    target_ = fs::canonical(path);
  }
  // A file with no name leaves nothing behind, even after a kill. Not every system has them.
  if (access("/proc/self/fd", F_OK) == 0) {
    descriptor_ = open(folder().c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
  }
  is_nameless_ = descriptor_ >= 0;
  if (!is_nameless_) {
    take_temporary_name([&](const char* name) {
      return descriptor_ = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    });
  }
  if (exists) {
    fchmod(descriptor_, status.st_mode & 0777);
  }
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) {
    close(descriptor_);
  }
  if (!temporary_.empty()) {
    unlink(temporary_.c_str());
    unfinished = nullptr;
  }
}

void OutputFile::write(std::string_view text) {
  write(std::as_bytes(std::span(text)));
}

void OutputFile::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes = bytes.subspan(count);
    } else if (errno != EINTR) {
      fail_to_write();
    }
  }
}

void OutputFile::take_temporary_name(const std::function<int(const char*)>& create) {
  for (int attempt = 0; temporary_.empty(); ++attempt) {
    const fs::path name = target_.parent_path() / str(".graphrun-", getpid(), "-", attempt, ".tmp");
    if (create(name.c_str()) >= 0) {
      temporary_ = name;
    } else if (errno != EEXIST) {
      fail_to_write();
    }
  }
  unfinished = temporary_.c_str();
}

fs::path OutputFile::folder() const {
  return target_.has_parent_path() ? target_.parent_path() : ".";
}

void OutputFile::sync(int descriptor) const {
  // Pipes, and the folders of some file systems, cannot be synced.
  if (fsync(descriptor) != 0 && errno != EINVAL) {
    fail_to_write();
  }
}

void OutputFile::sync_folder() const {
  // A folder that may be written, but not read, cannot be opened.
  const std::unique_ptr<DIR, int (*)(DIR*)> opened(opendir(folder().c_str()), closedir);
  if (opened) {
    sync(dirfd(opened.get()));
  }
}

void OutputFile::commit(Durability durability) {
  check_mapped_files();
  if (durability == Durability::Synced) {
    sync(descriptor_);
  }
  if (is_nameless_) {
    // A link cannot replace a file, as a rename can.
    const std::string self = str("/proc/self/fd/", descriptor_);
    take_temporary_name([&](const char* name) {
      return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW);
    });
  }
  if (close(std::exchange(descriptor_, -1)) != 0) {
    fail_to_write();
  }
  if (!temporary_.empty()) {
    if (rename(temporary_.c_str(), target_.c_str()) != 0) {
      fail_to_write();
    }
    unfinished = nullptr;
    temporary_.clear();
    if (durability == Durability::Synced) {
      sync_folder();
    }
  }
}

void OutputFile::fail_to_write() const {
  const std::string reason = std::strerror(errno);
  throw MachineError(str("cannot write '", path_.string(), "': ", reason));
}

void write_file(const fs::path& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

void make_folder(const fs::path& path) {
  std::error_code error;
  if (!path.empty()) {
    fs::create_directories(path, error);
  }
  if (error) {
    throw MachineError(str("cannot make the folder '", path.string(), "': ", error.message()));
  }
}

void discard_unfinished_output() {
  if (const char* path = unfinished) {
    unlink(path);
  }
}

}  // namespace graphrun
