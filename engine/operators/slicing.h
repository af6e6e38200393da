#pragma once

#include <algorithm>
#include <optional>

#include "kernels/support/error.h"

namespace graphrun {

// Python's start:stop:step.
struct SliceBounds {
  std::optional<int64_t> start;
  std::optional<int64_t> stop;
  int64_t step = 1;

  struct Resolved {
    int64_t start;
    int64_t length;
  };

  // For a sequence of this size.
  Resolved within(int64_t size) const {
    if (step == 0) {
      fail("the step of a slice cannot be 0");
    }
    const int64_t low = step > 0 ? 0 : -1;
    const int64_t high = size + low;
    const auto placed = [&](int64_t at) { return std::clamp(at < 0 ? at + size : at, low, high); };
    const int64_t first = start ? placed(*start) : (step > 0 ? low : high);
    const int64_t end = stop ? placed(*stop) : (step > 0 ? high : low);
    const bool is_empty = step > 0 ? end <= first : end >= first;
    return {first, is_empty ? 0 : (end - first + (step > 0 ? -1 : 1)) / step + 1};
  }
};

}  // namespace graphrun
