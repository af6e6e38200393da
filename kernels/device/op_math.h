// Each Op on C++ numbers. Inlined into a loop, a constant `op` leaves only its own case.
#pragma once

#include <cmath>
#include <concepts>
#include <type_traits>

#include "kernels/device/op.h"

namespace graphrun {

template <std::floating_point T>
[[gnu::always_inline]] inline T compute(Op op, T a, T b) {
  switch (op) {
    case Op::Neg:
      return -a;
    case Op::Abs:
      return std::fabs(a);
    case Op::Sqrt:
      return std::sqrt(a);
    case Op::Exp:
      return std::exp(a);
    case Op::Expm1:
      return std::expm1(a);
    case Op::Log:
      return std::log(a);
    case Op::Log1p:
      return std::log1p(a);
    case Op::Sin:
      return std::sin(a);
    case Op::Cos:
      return std::cos(a);
    case Op::Tan:
      return std::tan(a);
    case Op::Asin:
      return std::asin(a);
    case Op::Acos:
      return std::acos(a);
    case Op::Atan:
      return std::atan(a);
    case Op::Sinh:
      return std::sinh(a);
    case Op::Cosh:
      return std::cosh(a);
    case Op::Tanh:
      return std::tanh(a);
    case Op::Erf:
      return std::erf(a);
    case Op::Sigmoid:
      return a < 0 ? std::exp(a) / (1 + std::exp(a)) : 1 / (1 + std::exp(-a));
    case Op::Softplus:
      return (a > 0 ? a : 0) + std::log1p(std::exp(-std::fabs(a)));
    case Op::Floor:
      return std::floor(a);
    case Op::Ceil:
      return std::ceil(a);
    case Op::Round:
      return std::nearbyint(a);
    case Op::Atan2:
      return std::atan2(a, b);
    case Op::Add:
      return a + b;
    case Op::Sub:
      return a - b;
    case Op::Mul:
      return a * b;
    case Op::Div:
      return a / b;
    case Op::Mod:
      return std::fmod(a, b);
    case Op::Pow:
      return std::pow(a, b);
    case Op::Max:
      return a > b || std::isnan(a) ? a : b;
    case Op::Min:
      return a < b || std::isnan(a) ? a : b;
    default:
      return a;
  }
}

template <std::integral T>
T integer_power(T base, T exponent) {
  using Bits = std::make_unsigned_t<T>;
  const bool is_unit = base == 1 || (std::is_signed_v<T> && base == static_cast<T>(-1));
  if (std::is_signed_v<T> && exponent < T{1} && exponent != 0 && !is_unit) {
    return 0;
  }
  Bits result = 1;
  auto square = static_cast<Bits>(base);
  for (auto rest = static_cast<Bits>(exponent); rest != 0; rest /= 2) {
    result *= rest % 2 == 1 ? square : 1;
    square *= square;
  }
  return static_cast<T>(result);
}

// For 32- and 64-bit integers. Unsigned arithmetic wraps where signed would be undefined.
template <std::integral T>
[[gnu::always_inline]] inline T compute(Op op, T a, T b) {
  const auto left = static_cast<std::make_unsigned_t<T>>(a);
  const auto right = static_cast<std::make_unsigned_t<T>>(b);
  // The lowest value divided by -1 would trap.
  const bool negates = std::is_signed_v<T> && b == static_cast<T>(-1);
  switch (op) {
    case Op::Neg:
      return 0 - left;
    case Op::Abs:
      return std::is_signed_v<T> && a < T{1} ? 0 - left : left;
    case Op::Add:
      return left + right;
    case Op::Sub:
      return left - right;
    case Op::Mul:
      return left * right;
    case Op::Div:
      if (negates) {
        return 0 - left;
      }
      return b == 0 ? 0 : a / b;
    case Op::Mod:
      return b == 0 || negates ? 0 : a % b;
    case Op::Pow:
      return integer_power(a, b);
    case Op::Max:
      return a > b ? a : b;
    case Op::Min:
      return a < b ? a : b;
    case Op::And:
      return a & b;
    case Op::Or:
      return a | b;
    case Op::Xor:
      return a ^ b;
    case Op::ShiftRight:
      return left >> (right % (8 * sizeof(T)));
    default:
      return a;
  }
}

template <typename T>
[[gnu::always_inline]] inline bool compare(Op op, T a, T b) {
  switch (op) {
    case Op::Equal:
      return a == b;
    case Op::NotEqual:
      return a != b;
    case Op::Less:
      return a < b;
    default:
      return a <= b;
  }
}

}  // namespace graphrun
