#include "kernels/support/host_limits.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "kernels/support/rounding.h"

namespace graphrun {
namespace {

namespace fs = std::filesystem;

// The folders of this process's cgroup and its ancestors, any of which may set a limit.
std::vector<fs::path> cgroup_folders(const std::string& controller) {
  const fs::path root = "/sys/fs/cgroup";
  std::vector<fs::path> folders = {root, root / controller};
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool is_unified = line.starts_with("0::");
    if (!is_unified && line.find(controller) == std::string::npos) {
      continue;
    }
    fs::path folder = is_unified ? root : root / controller;
    for (const fs::path& part : fs::path(line.substr(line.rfind(':') + 1)).relative_path()) {
      folder /= part;
      folders.push_back(folder);
    }
  }
  return folders;
}

// The numbers at the start of a file; none if it is missing or says "max".
std::vector<int64_t> numbers_in(const fs::path& path) {
  std::vector<int64_t> numbers;
  std::ifstream file(path);
  for (int64_t number = 0; file >> number;) {
    numbers.push_back(number);
  }
  return numbers;
}

}  // namespace

int usable_cores() {
  cpu_set_t allowed;
  int64_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                      ? CPU_COUNT(&allowed)
                      : sysconf(_SC_NPROCESSORS_ONLN);
  for (const fs::path& folder : cgroup_folders("cpu")) {
    std::vector<int64_t> quota_and_period;
    for (const char* name : {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"}) {
      std::ranges::copy(numbers_in(folder / name), std::back_inserter(quota_and_period));
    }
    if (quota_and_period.size() == 2 && quota_and_period[0] > 0 && quota_and_period[1] > 0) {
      cores = std::min(cores, divide_up(quota_and_period[0], quota_and_period[1]));
    }
  }
  return static_cast<int>(std::max<int64_t>(cores, 1));
}

int64_t usable_memory() {
  int64_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE);
  for (const fs::path& folder : cgroup_folders("memory")) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      for (int64_t limit : numbers_in(folder / name)) {
        bytes = std::min(bytes, limit);
      }
    }
  }
  return bytes;
}

}  // namespace graphrun
