#include "kernels/tensor/tensor.h"

#include <algorithm>

namespace graphrun {

Tensor Tensor::filled(const TensorType& type, const Scalar& value) {
  Tensor tensor(type);
  with_element(type.dtype(), [&]<typename T>(T) {
    std::ranges::fill(tensor.elements<T>(), scalar_as<T>(value));
  });
  return tensor;
}

Tensor Tensor::of(const TensorType& type, std::span<const Scalar> values) {
  Tensor tensor(type);
  with_element(type.dtype(), [&]<typename T>(T) {
    std::ranges::transform(values, tensor.elements<T>().begin(), scalar_as<T>);
  });
  return tensor;
}

Tensor Tensor::cast(DType target) const {
  if (target == dtype()) {
    return *this;
  }
  Tensor result(type_.with_dtype(target));
  with_element(dtype(), [&]<typename From>(From) {
    with_element(target, [&]<typename To>(To) {
      std::ranges::transform(elements<From>(), result.elements<To>().begin(), convert<To, From>);
    });
  });
  return result;
}

bool same_bits(const Tensor& a, const Tensor& b) {
  return a.type() == b.type() &&
         (a.buffer() == b.buffer() || std::ranges::equal(a.bytes(), b.bytes()));
}

}  // namespace graphrun
