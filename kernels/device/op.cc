#include "kernels/device/op.h"

#include "kernels/device/op_math.h"

namespace graphrun {
namespace {

constexpr std::array<std::string_view, static_cast<size_t>(Op::Select) + 1> kNames = {
    "cast",    "neg",       "abs",   "sqrt",       "exp",   "expm1", "log",  "log1p", "sin",
    "cos",     "tan",       "asin",  "acos",       "atan",  "sinh",  "cosh", "tanh",  "erf",
    "sigmoid", "softplus",  "floor", "ceil",       "round", "atan2", "add",  "sub",   "mul",
    "div",     "mod",       "pow",   "max",        "min",   "and",   "or",   "xor",   "shift_right",
    "equal",   "not_equal", "less",  "less_equal", "select"};

template <typename T>
Scalar evaluate_as(Op op, std::span<const Scalar> operands) {
  const T a = scalar_as<T>(operands.front());
  const T b = scalar_as<T>(operands.back());
  return is_comparison(op) ? Scalar(compare(op, a, b)) : Scalar(compute(op, a, b));
}

}  // namespace

bool accepts(Op op, DType dtype) {
  if (op >= Op::Sqrt && op <= Op::Atan2) {
    return is_float(dtype);
  }
  if (op >= Op::Neg && op <= Op::Pow) {
    return dtype != DType::Bool;
  }
  if (op >= Op::And && op <= Op::Xor) {
    return !is_float(dtype);
  }
  return op != Op::ShiftRight || dtype == DType::UInt64;
}

std::string to_text(Op op) {
  return std::string(kNames[static_cast<size_t>(op)]);
}

Scalar evaluate(Op op, std::span<const Scalar> operands, DType result) {
  if (op == Op::Cast) {
    return cast(operands[0], result);
  }
  if (op == Op::Select) {
    return scalar_as<bool>(operands[0]) ? operands[1] : operands[2];
  }
  if (std::holds_alternative<double>(operands[0])) {
    return cast(evaluate_as<double>(op, operands), result);
  }
  if (std::holds_alternative<uint64_t>(operands[0])) {
    return cast(evaluate_as<uint64_t>(op, operands), result);
  }
  return cast(evaluate_as<int64_t>(op, operands), result);
}

Scalar identity_of(Op op, DType dtype) {
  if (op == Op::Max || op == Op::Min) {
    return op == Op::Max ? lowest(dtype) : highest(dtype);
  }
  return cast(int64_t{op == Op::Mul ? 1 : 0}, dtype);
}

}  // namespace graphrun
