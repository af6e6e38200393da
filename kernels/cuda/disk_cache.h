// Compiled code that outlives the process. Any number of processes may share a folder. A cache
// that is damaged, full or unwritable costs time and nothing else.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace graphrun::cuda {

// The folder "cuda" in $GRAPHRUN_CACHE_DIR, $XDG_CACHE_HOME/graphrun or ~/.cache/graphrun.
std::filesystem::path default_cache_folder();

class DiskCache {
 public:
  // With an empty path it keeps nothing.
  explicit DiskCache(std::filesystem::path folder) : folder_(std::move(folder)) {}

  std::optional<std::string> find(const std::string& key) const;
  void store(const std::string& key, const std::string& value) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace graphrun::cuda
