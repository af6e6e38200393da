// Writes a file whole or not at all.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace graphrun {

// A synced file outlasts a crash of the machine, at the price of waiting for the disk.
enum class Durability : uint8_t { Cached, Synced };

// A regular file is written beside its target, and renamed into place by commit(). A device or
// pipe is written directly. Every failure to write is a MachineError. Nothing is written from
// a mapped file that has changed.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view text);
  void write(std::span<const std::byte> bytes);
  void commit(Durability durability = Durability::Cached);

 private:
  [[noreturn]] void fail_to_write() const;
  std::filesystem::path folder() const;
  void sync(int descriptor) const;
  void sync_folder() const;
  // `create` is a system call, which fails if the name is taken.
  void take_temporary_name(const std::function<int(const char*)>& create);

  std::filesystem::path path_;
  std::filesystem::path target_;  // with links followed
  std::string temporary_;         // empty if there is none
  bool is_nameless_ = false;
  int descriptor_ = -1;
};

void write_file(const std::filesystem::path& path, std::string_view text);

// With its parents. Throws MachineError.
void make_folder(const std::filesystem::path& path);

// Removes the temporary file that is being written, if any. A signal handler may call it.
void discard_unfinished_output();

}  // namespace graphrun
