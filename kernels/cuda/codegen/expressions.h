// Elementwise arithmetic as CUDA C++ expressions. The prelude names each type as its dtype.
#pragma once

#include <string>
#include <vector>

#include "kernels/device/op.h"

namespace graphrun::cuda {

// float32 for the 16-bit floats, and otherwise the dtype itself.
DType computed_as(DType dtype);

std::string literal(const Scalar& value, DType dtype);

std::string cast_expression(const std::string& operand, DType from, DType to);

// Any op but Cast, on operands of `dtype` (for Select, after its condition).
std::string op_expression(Op op, DType dtype, std::vector<std::string> operands);

// offset + sum(names[i] * strides[i]), without the terms that are zero.
std::string linear_expression(int64_t offset, const std::vector<std::string>& names,
                              std::span<const int64_t> strides);

// The coordinate along one axis of the point whose row-major number is `number`.
std::string coordinate_expression(const std::string& number, std::span<const int64_t> shape,
                                  size_t axis);

}  // namespace graphrun::cuda
