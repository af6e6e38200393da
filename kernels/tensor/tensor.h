#pragma once

#include <span>
#include <string>
#include <vector>

#include "kernels/tensor/memory.h"
#include "kernels/tensor/scalar.h"
#include "kernels/tensor/shape.h"

namespace graphrun {

// Row-major elements in host memory, aligned to their size; bools are 0 or 1. Copies share them.
class Tensor {
 public:
  // Uninitialised.
  explicit Tensor(const TensorType& type) : Tensor(type, allocate_host(type.bytes())) {}
  // The buffer must have kReadSlack.
  Tensor(TensorType type, Buffer buffer) : type_(std::move(type)), buffer_(std::move(buffer)) {}

  static Tensor filled(const TensorType& type, const Scalar& value);
  static Tensor of(const TensorType& type, std::span<const Scalar> values);

  const TensorType& type() const { return type_; }
  DType dtype() const { return type_.dtype(); }
  const Shape& shape() const { return type_.shape(); }
  int64_t count() const { return type_.count(); }

  const Buffer& buffer() const { return buffer_; }
  std::span<std::byte> bytes() const { return {buffer_.get(), static_cast<size_t>(type_.bytes())}; }
  template <typename T>
  std::span<T> elements() const {
    return {reinterpret_cast<T*>(buffer_.get()), static_cast<size_t>(count())};
  }

  Scalar at(int64_t index) const { return read_scalar(buffer_.get(), index, dtype()); }
  void set(int64_t index, const Scalar& value) {
    write_scalar(buffer_.get(), index, dtype(), value);
  }

  // Shares the elements. The count must be the same.
  Tensor reshaped(Shape shape) const { return {type_.with_shape(std::move(shape)), buffer_}; }
  // By the rule of the Cast operator; shares the elements if the dtype is the same.
  Tensor cast(DType dtype) const;

 private:
  TensorType type_;
  Buffer buffer_;
};

bool same_bits(const Tensor& a, const Tensor& b);

template <typename T>
struct Named {
  std::string name;
  T value;
};

using NamedTensors = std::vector<Named<Tensor>>;

}  // namespace graphrun
