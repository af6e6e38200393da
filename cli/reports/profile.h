// bench --profile: the time of each kernel, per run.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/session/session.h"
#include "kernels/device/kernel_cost.h"

namespace graphrun::cli {

class Profile {
 public:
  explicit Profile(int64_t runs) : runs_(static_cast<double>(runs)) {}

  void add(const LaunchRecord& launch);
  // Both put the slowest first.
  void print() const;
  std::string json() const;

 private:
  // The launches of one kernel from one statement, summed over all runs.
  struct Entry {
    std::string kernel;
    std::string statement;
    double launches = 0;
    double ms = 0;
    KernelCost cost;

    double billions_per_second(double count) const { return ms > 0 ? count / ms / 1e6 : 0; }
  };

  std::vector<Entry> by_time() const;

  double runs_;
  std::map<std::pair<std::string, std::string>, Entry> entries_;
};

}  // namespace graphrun::cli
