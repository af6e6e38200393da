#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "kernels/support/rounding.h"
#include "kernels/tensor/dtype.h"

namespace graphrun {

using Shape = std::vector<int64_t>;

inline constexpr int kMaxRank = 32;

int64_t element_count(std::span<const int64_t> shape);

// Row-major strides, in elements.
Shape contiguous_strides(std::span<const int64_t> shape);

// Moves `index` to the next position of `shape` in row-major order; false after the last.
bool next_point(std::span<int64_t> index, std::span<const int64_t> shape);

// "[2, 3]".
std::string shape_text(std::span<const int64_t> shape);

constexpr size_t hash_together(size_t seed, size_t value) {
  return (seed ^ value ^ (seed >> 29)) * 0x9e3779b97f4a7c15 + 1;
}

// A dtype and a shape. Immutable, and cheap to copy, hash and compare.
class TensorType {
 public:
  // Throws for a negative size, a rank above kMaxRank, or a size in bytes past int64.
  TensorType(DType dtype, Shape shape);

  DType dtype() const { return facts_->dtype; }
  const Shape& shape() const { return facts_->shape; }
  int rank() const { return static_cast<int>(facts_->shape.size()); }
  int64_t count() const { return facts_->count; }
  int64_t bytes() const { return facts_->count * size_of(facts_->dtype); }
  size_t hash() const { return facts_->hash; }

  TensorType with_dtype(DType other) const {
    return other == dtype() ? *this : TensorType(other, shape());
  }
  TensorType with_shape(Shape other) const { return {dtype(), std::move(other)}; }

  bool operator==(const TensorType& other) const {
    return facts_ == other.facts_ || (dtype() == other.dtype() && shape() == other.shape());
  }

 private:
  struct Facts {
    DType dtype;
    Shape shape;
    int64_t count;
    size_t hash;
  };
  std::shared_ptr<const Facts> facts_;
};

// "float32[2, 3]".
std::string to_text(const TensorType& type);

}  // namespace graphrun
