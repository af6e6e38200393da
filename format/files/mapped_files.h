// Notices when another program changes a file that this one has mapped into memory.
#pragma once

#include <sys/stat.h>

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>

namespace graphrun {

// Keeps watch while it lives, which must be as long as the mapping is used.
class MappingWatch {
 public:
  MappingWatch(const std::filesystem::path& path, int descriptor, std::span<const std::byte> bytes);
  MappingWatch(const MappingWatch&) = delete;
  MappingWatch& operator=(const MappingWatch&) = delete;
  ~MappingWatch();

  // A file that has only lost its name to another, by a rename, has not changed.
  bool has_changed() const;
  bool covers(const void* address) const;
  const std::string& complaint() const { return complaint_; }

 private:
  std::filesystem::path path_;
  int descriptor_;  // -1 if descriptors are short
  std::span<const std::byte> bytes_;
  struct stat first_status_ {};
  std::string complaint_;
};

// Throws if any file has changed while it was mapped, now or earlier, since what was read from it
// may then be wrong.
void check_mapped_files();

// The same, for callers that come thousands of times: they spend at most a tenth of the time here.
void check_mapped_files_often();

// For the handler of SIGBUS: the message for the mapped file at this address, or null.
const std::string* complaint_about_address(const void* address);

}  // namespace graphrun
