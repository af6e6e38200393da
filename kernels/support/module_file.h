// Where the modules are that the program loads on demand.
#pragma once

#include <filesystem>
#include <optional>

namespace graphrun {

// Beside the program, as in a build, or in ../lib/graphrun, as when it is installed.
inline std::optional<std::filesystem::path> find_module_file(std::string_view name) {
  std::error_code ignored;
  const auto home = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
  for (const std::filesystem::path& folder : {home, home.parent_path() / "lib" / "graphrun"}) {
    if (folder.is_absolute() && std::filesystem::exists(folder / name, ignored)) {
      return folder / name;
    }
  }
  return std::nullopt;
}

}  // namespace graphrun
