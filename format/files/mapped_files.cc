#include "format/files/mapped_files.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <mutex>
#include <set>

#include "kernels/support/error.h"

namespace graphrun {
namespace {

struct Watches {
  std::mutex mutex;
  std::set<const MappingWatch*> live;
  std::string past_complaint;  // about a file that is no longer mapped
};

// Never destroyed, since a static tensor may outlive it.
Watches& watches() {
  static auto* const all = new Watches();
  return *all;
}

// A model may map thousands of files, and the process must still be able to open others.
int spare_copy_of(int descriptor) {
  return descriptor < sysconf(_SC_OPEN_MAX) / 2 ? fcntl(descriptor, F_DUPFD_CLOEXEC, 0) : -1;
}

bool is_same_time(const timespec& a, const timespec& b) {
  return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

}  // namespace

MappingWatch::MappingWatch(const std::filesystem::path& path, int descriptor,
                           std::span<const std::byte> bytes)
    : path_(path),
      descriptor_(spare_copy_of(descriptor)),
      bytes_(bytes),
      complaint_(str("'", path.string(), "' was changed while it was in use; to replace a file ",
                     "during a run, write a new one and rename it")) {
  fstat(descriptor, &first_status_);
  first_status_.st_size = std::ssize(bytes);
  const std::scoped_lock lock(watches().mutex);
  watches().live.insert(this);
}

MappingWatch::~MappingWatch() {
  const std::scoped_lock lock(watches().mutex);
  watches().live.erase(this);
  if (has_changed()) {
    watches().past_complaint = std::move(complaint_);
  }
  if (descriptor_ >= 0) {
    close(descriptor_);
  }
}

bool MappingWatch::has_changed() const {
  const struct stat& first = first_status_;
  struct stat now {};
  const bool has_its_name =
      stat(path_.c_str(), &now) == 0 && now.st_dev == first.st_dev && now.st_ino == first.st_ino;
  if (!has_its_name && fstat(descriptor_, &now) != 0) {
    return false;
  }
  if (now.st_size != first.st_size || !is_same_time(now.st_mtim, first.st_mtim)) {
    return true;
  }
  // `cp -p` sets the time of the content back. That of the status has no other cause then.
  return has_its_name && now.st_nlink == first.st_nlink && now.st_mode == first.st_mode &&
         now.st_uid == first.st_uid && now.st_gid == first.st_gid &&
         !is_same_time(now.st_ctim, first.st_ctim);
}

bool MappingWatch::covers(const void* address) const {
  return address >= bytes_.data() && address < bytes_.data() + bytes_.size();
}

void check_mapped_files() {
  const std::scoped_lock lock(watches().mutex);
  if (!watches().past_complaint.empty()) {
    fail(watches().past_complaint);
  }
  for (const MappingWatch* watch : watches().live) {
    if (watch->has_changed()) {
      fail(watch->complaint());
    }
  }
}

void check_mapped_files_often() {
  using Clock = std::chrono::steady_clock;
  static std::atomic<Clock::time_point> next_check;
  const Clock::time_point start = Clock::now();
  if (start >= next_check.load()) {
    check_mapped_files();
    next_check = start + 10 * (Clock::now() - start);
  }
}

const std::string* complaint_about_address(const void* address) {
  // The thread that faulted cannot hold the lock, since nothing here reads a mapping.
  const std::scoped_lock lock(watches().mutex);
  for (const MappingWatch* watch : watches().live) {
    if (watch->covers(address)) {
      return &watch->complaint();
    }
  }
  return nullptr;
}

}  // namespace graphrun
