#include <numbers>

#include "engine/operators/softmax.h"
#include "engine/operators/table.h"

namespace graphrun {
namespace {

// A choice rather than a maximum: NaN passes, and the gradient at a corner is 0.
Array relu(const Array& x) {
  return select(x <= 0, 0, x);
}

Array relu6(const Array& x) {
  return x.dtype() == DType::Bool ? x : select(x >= 6, 6, relu(x));
}

Array elu(const Array& x, double alpha) {
  // The inner choice keeps an overflow on the unused side out of the gradient.
  return select(x > 0, x, alpha * apply(Op::Expm1, select(x > 0, 0, x)));
}

Array gelu(const Array& x, bool is_approximate) {
  if (!is_approximate) {
    return 0.5 * x * (1 + apply(Op::Erf, x * (1 / std::numbers::sqrt2)));
  }
  constexpr double kScale = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
  // Tanh is flat long before the cap, which keeps an overflow out of the gradient.
  const Array square = apply(Op::Min, x * x, 1e4);
  return 0.5 * x * (1 + apply(Op::Tanh, x * (kScale + kScale * 0.044715 * square)));
}

Array softmax(const Array& x, int axis) {
  const Array weights = apply(Op::Exp, below_maximum(x, axis));
  return weights * (1 / reduce_keeping(Op::Add, weights, {axis}));
}

Value along_axis(Args a, Array (*function)(const Array&, int)) {
  const Array x = with_an_axis(a["x"]);
  return reshape(function(x, a.axis("axis", x.rank())), a["x"].shape());
}

}  // namespace

Operators activation_operators() {
  return {
      {"ReLU", "x: operand", "x where it is positive or NaN, else 0.", Style::Exact,
       [](Args a) { return relu(a["x"]); }},
      {"ReLU6", "x: operand", "x held between 0 and 6.", Style::Exact,
       [](Args a) { return relu6(a["x"]); }},
      {"Sigmoid", "x: operand", "1 / (1 + Exp(-x)).", Style::Float,
       [](Args a) { return apply(Op::Sigmoid, a["x"]); }},
      {"SiLU", "x: operand", "x * Sigmoid(x).", Style::Float,
       [](Args a) { return a["x"] * apply(Op::Sigmoid, a["x"]); }},
      {"Softplus", "x: operand", "Log(1 + Exp(x)), with no overflow.", Style::Float,
       [](Args a) { return apply(Op::Softplus, a["x"]); }},
      {"HSwish", "x: operand", "x * HSigmoid(x).", Style::Float,
       [](Args a) { return a["x"] * (relu6(a["x"] + 3) / 6); }},
      {"HSigmoid", "x: operand", "ReLU6(x + 3) / 6.", Style::Float,
       [](Args a) { return relu6(a["x"] + 3) / 6; }},
      {"LeakyReLU", "x: operand, alpha=0.2", "x where it is positive, else alpha * x.",
       Style::Float, [](Args a) { return select(a["x"] > 0, a["x"], a.real("alpha") * a["x"]); }},
      {"Elu", "x: operand, alpha=1.0", "x where it is positive, else alpha * Expm1(x).",
       Style::Float, [](Args a) { return elu(a["x"], a.real("alpha")); }},
      {"GeLU", "x: operand, approximate=true",
       "x times the normal distribution function of x: approximately by Tanh, or else by Erf.",
       Style::Float, [](Args a) { return gelu(a["x"], a.flag("approximate")); }},
      {"Softmax", "x: operand, axis=-1", "Exp(x), scaled to sum to 1 along the axis.", Style::Float,
       [](Args a) { return along_axis(a, softmax); }},
      {"LogSoftmax", "x: operand, axis=-1", "Log(Softmax(x)), with no underflow.", Style::Float,
       [](Args a) { return along_axis(a, log_softmax); }},
  };
}

}  // namespace graphrun
