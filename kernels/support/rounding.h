#pragma once

#include <cstdint>

namespace graphrun {

constexpr int64_t divide_up(int64_t count, int64_t unit) {
  return (count + unit - 1) / unit;
}

constexpr int64_t round_up(int64_t count, int64_t unit) {
  return divide_up(count, unit) * unit;
}

}  // namespace graphrun
