// Turns run-time choices into template arguments.
#pragma once

#include <type_traits>

#include "kernels/device/op.h"

namespace graphrun::cpu {

// The type that a dtype is computed in: float32, float64, int32 or int64.
constexpr DType lane_of(DType dtype) {
  if (is_float(dtype)) {
    return dtype == DType::Float64 ? DType::Float64 : DType::Float32;
  }
  return size_of(dtype) == 8 || dtype == DType::UInt32 ? DType::Int64 : DType::Int32;
}

// Whether a dtype's elements are lanes as they lie in memory.
constexpr bool is_native(DType dtype) {
  return size_of(dtype) == size_of(lane_of(dtype));
}

template <Op kOp>
using OpTag = std::integral_constant<Op, kOp>;

// visit(OpTag<op>()) if `op` is one of kOps, or else null.
template <typename Result, Op... kOps, typename Visitor>
Result with_op(Op op, Visitor visit) {
  Result result = nullptr;
  ((result = op == kOps ? visit(OpTag<kOps>()) : result), ...);
  return result;
}

// Calls `visit` with a zero of the type that `dtype` is computed in.
template <typename Visitor>
auto with_lane(DType dtype, Visitor visit) {
  const bool is_wide = size_of(lane_of(dtype)) == 8;
  if (is_float(dtype)) {
    return is_wide ? visit(double{}) : visit(float{});
  }
  return is_wide ? visit(int64_t{}) : visit(int32_t{});
}

// Calls `visit` with a zero of an integer type of this many bytes.
template <typename Visitor>
auto with_width(int64_t bytes, Visitor visit) {
  if (bytes <= 2) {
    return bytes == 1 ? visit(uint8_t{}) : visit(uint16_t{});
  }
  return bytes == 4 ? visit(uint32_t{}) : visit(uint64_t{});
}

}  // namespace graphrun::cpu
