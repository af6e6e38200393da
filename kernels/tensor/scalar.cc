#include "kernels/tensor/scalar.h"

#include <charconv>

#include "kernels/support/overloaded.h"
#include "kernels/support/text.h"

namespace graphrun {
namespace {

template <typename T>
Scalar to_scalar(T element) {
  if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, uint64_t>) {
    return element;
  } else if constexpr (std::is_integral_v<T>) {
    return int64_t{element};
  } else {
    return convert<double>(element);
  }
}

// The number with the fewest digits that rounds to the same element of `dtype`.
double fewest_digits(double number, DType dtype) {
  if (!std::isfinite(number)) {
    return number;
  }
  std::array<char, 32> digits{};
  double shorter = number;
  if (dtype == DType::Float32) {
    const char* end = std::to_chars(digits.begin(), digits.end(), static_cast<float>(number),
                                    std::chars_format::scientific)
                          .ptr;
    std::from_chars(digits.data(), end, shorter);
    // Readers parse a double first, and a very few short forms round differently that way.
    return static_cast<float>(shorter) == number ? shorter : number;
  }
  for (int precision = 0; size_of(dtype) == 2 && precision < 6; ++precision) {
    const char* end = std::to_chars(digits.begin(), digits.end(), number,
                                    std::chars_format::scientific, precision)
                          .ptr;
    std::from_chars(digits.data(), end, shorter);
    if (cast(shorter, dtype) == Scalar(number)) {
      return shorter;
    }
  }
  return number;
}

}  // namespace

NumberKind kind_of(const Scalar& scalar) {
  if (std::holds_alternative<bool>(scalar)) {
    return NumberKind::Bool;
  }
  return std::holds_alternative<double>(scalar) ? NumberKind::Float : NumberKind::Integer;
}

Scalar cast(const Scalar& scalar, DType dtype) {
  return with_element(dtype, [&]<typename T>(T) { return to_scalar(scalar_as<T>(scalar)); });
}

bool fits(const Scalar& scalar, DType dtype) {
  // long double holds every 64-bit integer exactly.
  return is_float(dtype) ||
         scalar_as<long double>(cast(scalar, dtype)) == scalar_as<long double>(scalar);
}

Scalar lowest(DType dtype) {
  return dtype == DType::Bool ? Scalar(false) : cast(-HUGE_VAL, dtype);
}

Scalar highest(DType dtype) {
  return cast(HUGE_VAL, dtype);
}

Scalar read_scalar(const void* elements, int64_t index, DType dtype) {
  return with_element(
      dtype, [&]<typename T>(T) { return to_scalar(static_cast<const T*>(elements)[index]); });
}

void write_scalar(void* elements, int64_t index, DType dtype, const Scalar& scalar) {
  with_element(dtype,
               [&]<typename T>(T) { static_cast<T*>(elements)[index] = scalar_as<T>(scalar); });
}

std::string to_text(const Scalar& scalar, DType dtype) {
  return match(
      scalar, [&](double number) { return float_text(number, fewest_digits(number, dtype)); },
      [](auto number) { return to_text(number); });
}

}  // namespace graphrun
