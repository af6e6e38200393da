#include "kernels/tensor/shape.h"

#include <algorithm>

#include "kernels/support/error.h"

namespace graphrun {

int64_t element_count(std::span<const int64_t> shape) {
  int64_t count = 1;
  for (int64_t size : shape) {
    if (__builtin_mul_overflow(count, size, &count)) {
      fail("the shape ", shape_text(shape), " is too large: its size is past the limit of int64");
    }
  }
  return count;
}

Shape contiguous_strides(std::span<const int64_t> shape) {
  Shape strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis > 1; --axis) {
    strides[axis - 2] = strides[axis - 1] * shape[axis - 1];
  }
  return strides;
}

bool next_point(std::span<int64_t> index, std::span<const int64_t> shape) {
  for (size_t axis = shape.size(); axis-- > 0;) {
    if (++index[axis] < shape[axis]) {
      return true;
    }
    index[axis] = 0;
  }
  return false;
}

std::string shape_text(std::span<const int64_t> shape) {
  return str("[", join(shape), "]");
}

TensorType::TensorType(DType dtype, Shape shape) {
  if (shape.size() > kMaxRank) {
    fail("rank ", shape.size(), " is past the limit of ", kMaxRank);
  }
  auto hash = static_cast<size_t>(dtype);
  // Sizes of 0 count as 1 here, so that no stride of an empty tensor overflows either.
  int64_t extent = size_of(dtype);
  for (int64_t size : shape) {
    if (size < 0) {
      fail("the shape ", shape_text(shape), " has a negative size");
    }
    if (__builtin_mul_overflow(extent, std::max<int64_t>(size, 1), &extent)) {
      fail(dtype, shape_text(shape), " is too large: its size in bytes is past the limit of int64");
    }
    hash = hash_together(hash, size);
  }
  const int64_t count = element_count(shape);
  facts_ = std::make_shared<const Facts>(Facts{dtype, std::move(shape), count, hash});
}

std::string to_text(const TensorType& type) {
  return str(type.dtype(), shape_text(type.shape()));
}

}  // namespace graphrun
