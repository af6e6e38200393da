// One element of any dtype, for code that need not be fast.
#pragma once

#include <string>
#include <variant>

#include "kernels/tensor/element.h"

namespace graphrun {

// Floats are held as double, uint64 as itself, and the other integers as int64.
using Scalar = std::variant<bool, int64_t, uint64_t, double>;

template <typename T>
T scalar_as(const Scalar& scalar) {
  return std::visit([](auto number) { return convert<T>(number); }, scalar);
}

NumberKind kind_of(const Scalar& scalar);

// What the Cast operator gives.
Scalar cast(const Scalar& scalar, DType dtype);

// Whether data may be given for this dtype: it is a float, or the value does not change.
bool fits(const Scalar& scalar, DType dtype);

// The least and greatest values of a dtype; infinities for floats.
Scalar lowest(DType dtype);
Scalar highest(DType dtype);

Scalar read_scalar(const void* elements, int64_t index, DType dtype);
void write_scalar(void* elements, int64_t index, DType dtype, const Scalar& scalar);

// The shortest digits that read back as the same element; also "true", "nan", "inf", "-inf".
std::string to_text(const Scalar& scalar, DType dtype);

}  // namespace graphrun
