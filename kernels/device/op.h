// The elementwise operations that every device implements, and what each gives for one element.
#pragma once

#include <span>
#include <string>

#include "kernels/tensor/scalar.h"

namespace graphrun {

// Operands share one dtype, which is the result's too, except as noted. Each result is rounded
// or wrapped to that dtype; 16-bit floats are computed in float32 or wider.
enum class Op : uint8_t {
  // One operand, of any dtype; the result has any other.
  Cast,
  // One integer or float.
  Neg,
  Abs,
  // One float.
  Sqrt,
  Exp,
  Expm1,
  Log,
  Log1p,
  Sin,
  Cos,
  Tan,
  Asin,
  Acos,
  Atan,
  Sinh,
  Cosh,
  Tanh,
  Erf,
  Sigmoid,
  Softplus,
  Floor,
  Ceil,
  Round,  // halves to even
  // Two floats.
  Atan2,
  // Two integers or floats. Integers truncate, and give 0 for a divisor of 0.
  Add,
  Sub,
  Mul,
  Div,
  Mod,  // has the dividend's sign
  Pow,
  // Two of any dtype. NaN is passed on.
  Max,
  Min,
  // Two integers or bools.
  And,
  Or,
  Xor,
  // Two uint64; the count is taken modulo 64.
  ShiftRight,
  // Two of any dtype; the result is bool.
  Equal,
  NotEqual,
  Less,
  LessEqual,
  // A bool, then two of any dtype.
  Select,
};

constexpr int arity(Op op) {
  if (op == Op::Select) {
    return 3;
  }
  return op < Op::Atan2 ? 1 : 2;
}

constexpr bool is_comparison(Op op) {
  return op >= Op::Equal && op <= Op::LessEqual;
}

// Whether it costs many times an addition, so that its result is worth keeping.
constexpr bool is_costly(Op op) {
  return (op >= Op::Sqrt && op <= Op::Softplus) || op == Op::Atan2 ||
         (op >= Op::Div && op <= Op::Pow);
}

// Whether `op` takes operands of this dtype (for Select, after its condition).
bool accepts(Op op, DType dtype);

std::string to_text(Op op);

// The definition of `op`: floats in float64, integers exactly, then cast to `result`.
Scalar evaluate(Op op, std::span<const Scalar> operands, DType result);

// The value that reducing by Add, Mul, Max or Min starts from.
Scalar identity_of(Op op, DType dtype);

}  // namespace graphrun
