// run --trace: kernel launches in Chrome's trace format.
#pragma once

#include <string>
#include <vector>

#include "engine/session/session.h"

namespace graphrun::cli {

class Trace {
 public:
  // Past a million launches, the rest are left out, with a note.
  void add(const LaunchRecord& launch);
  std::string json() const;

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  size_t launches_ = 0;
  std::vector<std::string> events_;
};

}  // namespace graphrun::cli
