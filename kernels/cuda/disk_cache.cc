// An entry is named by its key's fingerprint, and holds the fingerprint of key and value together,
// then the value. That shows up both damage and two keys with one name.
#include "kernels/cuda/disk_cache.h"

#include <fstream>
#include <random>
#include <sstream>

#include "kernels/cuda/codegen/function.h"

namespace graphrun::cuda {
namespace {

namespace fs = std::filesystem;

fs::path path_from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string seal(const std::string& key, const std::string& value) {
  return fingerprint(value + key) + "\n";
}

}  // namespace

fs::path default_cache_folder() {
  if (const fs::path chosen = path_from_environment("GRAPHRUN_CACHE_DIR"); !chosen.empty()) {
    return chosen / "cuda";
  }
  if (const fs::path caches = path_from_environment("XDG_CACHE_HOME"); !caches.empty()) {
    return caches / "graphrun" / "cuda";
  }
  const fs::path home = path_from_environment("HOME");
  return home.empty() ? fs::path() : home / ".cache" / "graphrun" / "cuda";
}

std::optional<std::string> DiskCache::find(const std::string& key) const {
  if (folder_.empty()) {
    return std::nullopt;
  }
  std::ifstream file(folder_ / fingerprint(key), std::ios::binary);
  std::string first_line;
  if (!std::getline(file, first_line)) {
    return std::nullopt;
  }
  std::ostringstream rest;
  rest << file.rdbuf();
  std::string value = rest.str();
  return first_line + "\n" == seal(key, value) ? std::optional(std::move(value)) : std::nullopt;
}

// Written under a name of its own and then renamed, so that readers see all of it or none.
void DiskCache::store(const std::string& key, const std::string& value) const {
  if (folder_.empty()) {
    return;
  }
  std::error_code ignored;
  fs::create_directories(folder_, ignored);
  const fs::path draft = folder_ / str(fingerprint(key), ".", std::random_device()(), ".tmp");
  std::ofstream file(draft, std::ios::binary);
  file << seal(key, value) << value;
  file.close();
  if (file) {
    fs::rename(draft, folder_ / fingerprint(key), ignored);
  }
  fs::remove(draft, ignored);
}

}  // namespace graphrun::cuda
