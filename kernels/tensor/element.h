// The C++ type of each dtype, and the one rule for converting between them.
#pragma once

#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>

#include "kernels/tensor/dtype.h"

namespace graphrun {

// A 16-bit float with this many fraction bits, kept as its bit pattern.
template <int kFractionBits>
struct NarrowFloat {
  static constexpr int kBias = (1 << (14 - kFractionBits)) - 1;
  static constexpr uint16_t kInfinity = 0x7fff >> kFractionBits << kFractionBits;

  uint16_t bits;

  // Rounds once, to nearest even.
  static NarrowFloat from(double number) {
    const uint16_t sign = std::signbit(number) ? 0x8000 : 0;
    if (std::isnan(number)) {
      return {static_cast<uint16_t>(sign | kInfinity | 1 << (kFractionBits - 1))};
    }
    const double size = std::fabs(number);
    const int true_exponent = static_cast<int>(std::bit_cast<uint64_t>(size) >> 52) - 1023;
    if (true_exponent > kBias) {
      return {static_cast<uint16_t>(sign | kInfinity)};
    }
    const int exponent = true_exponent < 1 - kBias ? 1 - kBias : true_exponent;
    // Adding 2^52 steps leaves the rounded count of steps in the low bits. A count that
    // overflows the fraction carries into the exponent, as it should.
    const double shifted = size + power_of_two(exponent - kFractionBits + 52);
    const auto steps = static_cast<uint16_t>(std::bit_cast<uint64_t>(shifted));
    return {static_cast<uint16_t>(sign | (((exponent + kBias - 1) << kFractionBits) + steps))};
  }

  double value() const {
    const int magnitude = bits & 0x7fff;
    const int exponent = magnitude >> kFractionBits;
    const int fraction = magnitude & ((1 << kFractionBits) - 1);
    double size = 0;
    if (magnitude >= kInfinity) {
      size = fraction == 0 ? INFINITY : NAN;
    } else if (exponent == 0) {
      size = fraction * power_of_two(1 - kBias - kFractionBits);
    } else {
      size = (fraction + (1 << kFractionBits)) * power_of_two(exponent - kBias - kFractionBits);
    }
    return (bits & 0x8000) != 0 ? -size : size;
  }

 private:
  static double power_of_two(int exponent) {
    return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
  }
};

using Float16 = NarrowFloat<10>;
using BFloat16 = NarrowFloat<7>;

template <typename T>
inline constexpr bool kIsNarrowFloat = std::is_same_v<T, Float16> || std::is_same_v<T, BFloat16>;

// The Cast operator on one element: integers wrap; floats truncate and saturate, with NaN as 0.
template <typename To, typename From>
To convert(From number) {
  if constexpr (std::is_same_v<To, From>) {
    return number;
  } else if constexpr (kIsNarrowFloat<From>) {
    return convert<To>(number.value());
  } else if constexpr (kIsNarrowFloat<To>) {
    return To::from(static_cast<double>(number));
  } else if constexpr (std::is_same_v<To, bool>) {
    return number != 0;
  } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    using Limits = std::numeric_limits<To>;
    if (number >= static_cast<From>(Limits::max())) {
      return Limits::max();
    }
    if (number <= static_cast<From>(Limits::min())) {
      return Limits::min();
    }
    return std::isnan(number) ? To{0} : static_cast<To>(number);
  } else {
    return static_cast<To>(number);  // NOLINT(bugprone-signed-char-misuse): int8 is a number
  }
}

// Calls `visit` with a zero of the dtype's C++ type: with_element(d, []<typename T>(T) {...}).
template <typename Visitor>
decltype(auto) with_element(DType dtype, Visitor&& visit) {
  // NOLINTBEGIN(bugprone-branch-clone): the branches differ in type
  switch (dtype) {
    case DType::Bool:
      return visit(bool{});
    case DType::Int8:
      return visit(int8_t{});
    case DType::Int16:
      return visit(int16_t{});
    case DType::Int32:
      return visit(int32_t{});
    case DType::Int64:
      return visit(int64_t{});
    case DType::UInt8:
      return visit(uint8_t{});
    case DType::UInt16:
      return visit(uint16_t{});
    case DType::UInt32:
      return visit(uint32_t{});
    case DType::UInt64:
      return visit(uint64_t{});
    case DType::Float16:
      return visit(Float16{});
    case DType::BFloat16:
      return visit(BFloat16{});
    case DType::Float32:
      return visit(float{});
    default:
      return visit(double{});
  }
  // NOLINTEND(bugprone-branch-clone)
}

}  // namespace graphrun
