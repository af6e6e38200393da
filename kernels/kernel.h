// Everything that a device can be asked to run. No kernel has an empty operand or result.
#pragma once

#include <string>
#include <variant>

#include "kernels/program.h"

namespace graphrun {

// Buffers: a, b, and the contiguous result [batch..., m, n].
// The dtype is float32, float64 or an integer.
struct MatMul {
  DType dtype;
  Shape batch;
  int64_t m = 1;
  int64_t n = 1;
  int64_t k = 1;
  Layout a;  // over [batch..., m, k]
  Layout b;  // over [batch..., k, n]
};

// Relates an input [batch, in_channels, input...], a weight [out_channels, in_channels / groups,
// window...] and an output [batch, out_channels, output...], all contiguous float32 or float64,
// with one to three spatial axes. Each of the three is the gradient of sum(conv(input, weight) *
// output) given the other two. Buffers: those two in the order above, then the result.
struct Convolution {
  enum class Result : uint8_t { Input, Weight, Output };

  Result result = Result::Output;
  DType dtype = DType::Float32;
  int64_t batch = 1;
  int64_t groups = 1;
  int64_t in_channels = 1;
  int64_t out_channels = 1;
  Shape input;
  Shape window;
  Shape strides;
  Shape dilations;
  Shape padding;  // zeros on both sides

  Shape output() const;
  // The whole shape of one of the three tensors.
  Shape shape_of(Result tensor) const;
};

// For each point p of `shape`, in rising order along `axis`:
//   target[p with p[axis] = index[p]] = updates[p], or += if it accumulates.
// Buffers: index (int64, in range), updates, and the contiguous target, which is changed in place
// and has `shape`, but `target_size` along `axis`. Each sum is rounded; bools accumulate by "or".
struct Scatter {
  DType dtype;
  bool accumulates = false;
  Shape shape;
  int axis = 0;
  int64_t target_size = 1;
  Layout index;
  Layout updates;
};

// Inclusive sums along the middle axis of a contiguous [outer, length, inner] of integers,
// float32 or float64. A float32 sum of 2^25 ones is exact. Buffers: operand, result.
struct PrefixSum {
  DType dtype;
  int64_t outer = 1;
  int64_t length = 1;
  int64_t inner = 1;
};

// The int32 positions that sort each row of a contiguous [rows, length]. Equal elements keep
// their order in both directions, and NaN is largest. Buffers: operand, result.
struct ArgSort {
  DType dtype;
  int64_t rows = 1;
  int64_t length = 1;
  bool descending = false;
  // A device may leave the positions after this many in any order.
  int64_t needed = INT64_MAX;
};

using Kernel = std::variant<Program, MatMul, Convolution, Scatter, PrefixSum, ArgSort>;

// The product as multiplications and a sum, for dtypes that a device has no tuned path for.
Program as_program(const MatMul& product);

// Several lines for a program, one for the others. Equal text means an equal kernel.
std::string kernel_text(const Kernel& kernel);

}  // namespace graphrun
