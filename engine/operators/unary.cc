#include <numbers>

#include "engine/operators/table.h"
#include "engine/values/convert.h"

namespace graphrun {
namespace {

constexpr std::string_view kOne = "x: operand";

Operator float_function(std::string_view name, std::string_view doc, Op op) {
  return {name, kOne, doc, Style::Float, [op](Args a) { return apply(op, a["x"]); }};
}

Operator rounding(std::string_view name, std::string_view doc, Op op) {
  return {name, kOne, doc, Style::Exact,
          [op](Args a) { return is_float(a["x"].dtype()) ? apply(op, a["x"]) : a["x"]; }};
}

Array sign(const Array& x) {
  const Array unit = cast(x > 0, x.dtype()) - cast(x < 0, x.dtype());
  return is_float(x.dtype()) ? select(equal(x, x), unit, stop_gradient(x)) : unit;
}

Array is_infinite(const Array& x) {
  return equal(apply(Op::Abs, x), HUGE_VAL);
}

Array inverse_sinh(const Array& x) {
  const Array size = select(x < 0, -x, x);
  // Where the square would overflow, the root is the size itself.
  const Array is_huge = size > 1e9;
  const Array small = select(is_huge, 0, size);
  const Array square = small * small;
  const Array result = select(is_huge, apply(Op::Log, select(is_huge, size, 1)) + std::numbers::ln2,
                              apply(Op::Log1p, small + square / (1 + apply(Op::Sqrt, 1 + square))));
  return select(x < 0, -result, result);
}

Array inverse_cosh(const Array& x) {
  const Array root = apply(Op::Sqrt, x - 1) * apply(Op::Sqrt, x + 1);
  return select(x > 1e9, apply(Op::Log, x) + std::numbers::ln2, apply(Op::Log1p, x - 1 + root));
}

Value cast_value(Args a) {
  const DType dtype = a.dtype("dtype");
  // Plain numbers go straight to the dtype, not by way of float32.
  if (is_plain_numbers(a.value("x"))) {
    return plain_array(a.value("x"), dtype);
  }
  return a.cached({a["x"], dtype}, [=](const Values& v) { return cast(to_array(v[0]), dtype); });
}

}  // namespace

Operators unary_operators() {
  return {
      {"Neg", kOne, "-x.", Style::Exact, [](Args a) { return -a["x"]; }},
      {"Abs", kOne, "The size of x; its gradient at 0 is 0.", Style::Exact,
       [](Args a) { return apply(Op::Abs, a["x"]); }},
      {"Sign", kOne, "-1, 0 or 1; NaN stays NaN.", Style::Exact,
       [](Args a) { return sign(a["x"]); }},
      {"Square", kOne, "x * x.", Style::Exact, [](Args a) { return a["x"] * a["x"]; }},
      float_function("Sqrt", "The square root.", Op::Sqrt),
      {"Rsqrt", kOne, "1 / Sqrt(x).", Style::Float,
       [](Args a) { return 1 / apply(Op::Sqrt, a["x"]); }},
      {"Reciprocal", kOne, "1 / x, always a float.", Style::Float,
       [](Args a) { return 1 / a["x"]; }},
      float_function("Exp", "e to the power x.", Op::Exp),
      float_function("Expm1", "Exp(x) - 1, accurate near 0.", Op::Expm1),
      float_function("Log", "The natural logarithm.", Op::Log),
      float_function("Log1p", "Log(1 + x), accurate near 0.", Op::Log1p),
      float_function("Sin", "The sine of radians.", Op::Sin),
      float_function("Cos", "The cosine of radians.", Op::Cos),
      float_function("Tan", "The tangent of radians.", Op::Tan),
      float_function("Asin", "The inverse sine.", Op::Asin),
      float_function("Acos", "The inverse cosine.", Op::Acos),
      float_function("Atan", "The inverse tangent.", Op::Atan),
      float_function("Sinh", "The hyperbolic sine.", Op::Sinh),
      float_function("Cosh", "The hyperbolic cosine.", Op::Cosh),
      float_function("Tanh", "The hyperbolic tangent.", Op::Tanh),
      {"Asinh", kOne, "The inverse hyperbolic sine.", Style::Float,
       [](Args a) { return inverse_sinh(a["x"]); }},
      {"Acosh", kOne, "The inverse hyperbolic cosine.", Style::Float,
       [](Args a) { return inverse_cosh(a["x"]); }},
      {"Atanh", kOne, "The inverse hyperbolic tangent.", Style::Float,
       [](Args a) { return 0.5 * (apply(Op::Log1p, a["x"]) - apply(Op::Log1p, -a["x"])); }},
      float_function("Erf", "The error function.", Op::Erf),
      rounding("Floor", "The nearest whole number that is not above x.", Op::Floor),
      rounding("Ceil", "The nearest whole number that is not below x.", Op::Ceil),
      rounding("Round", "The nearest whole number; halves go to the even one.", Op::Round),
      {"IsNan", kOne, "Whether x is NaN.", Style::Exact,
       [](Args a) { return not_equal(a["x"], a["x"]); }},
      {"IsInf", kOne, "Whether x is an infinity.", Style::Float,
       [](Args a) { return is_infinite(a["x"]); }},
      {"IsFinite", kOne, "Whether x is neither NaN nor an infinity.", Style::Float,
       [](Args a) { return apply(Op::Abs, a["x"]) < HUGE_VAL; }},
      {"LogicalNot", kOne, "Whether x is false or 0.", Style::Exact,
       [](Args a) { return !a["x"]; }},
      {"BitwiseNot", kOne, "x with each bit flipped (`~`), for integers and bools.", Style::Exact,
       [](Args a) {
         if (is_float(a["x"].dtype())) {
           fail("it takes integers or bools");
         }
         return apply(Op::Xor, a["x"], -1);
       }},
      {"Identity", kOne, "x; of a parameter, a snapshot.", Style::Exact,
       [](Args a) { return a["x"]; }},
      {"StopGradient", kOne, "x, with no gradient passing through.", Style::Exact,
       [](Args a) { return stop_gradient(a["x"]); }},
      {"OnesLike", kOne, "Ones of the type of x.", Style::Exact,
       [](Args a) { return full(a["x"].type(), true); }},
      {"ZerosLike", kOne, "Zeros of the type of x.", Style::Exact,
       [](Args a) { return zeros(a["x"].type()); }},
      {"Cast", "x, dtype",
       "x in another dtype. Integers wrap; floats truncate and saturate, with NaN as 0.",
       Style::Direct, cast_value},
  };
}

}  // namespace graphrun
