#include "kernels/cuda/codegen/expressions.h"

#include "kernels/support/text.h"
#include "kernels/tensor/shape.h"

namespace graphrun::cuda {
namespace {

using Operands = std::vector<std::string>;

std::string call(std::string_view function, const Operands& operands) {
  return str(function, "(", join(operands), ")");
}

// The C++ operator that spells `op`, if there is one.
std::string_view symbol_of(Op op) {
  switch (op) {
    case Op::Add:
      return " + ";
    case Op::Sub:
      return " - ";
    case Op::Mul:
      return " * ";
    case Op::Div:
      return " / ";
    case Op::And:
      return " & ";
    case Op::Or:
      return " | ";
    case Op::Xor:
      return " ^ ";
    case Op::Equal:
      return " == ";
    case Op::NotEqual:
      return " != ";
    case Op::Less:
      return " < ";
    case Op::LessEqual:
      return " <= ";
    default:
      return "";
  }
}

std::string float_expression(Op op, const Operands& operands) {
  switch (op) {
    case Op::Neg:
      return str("-", operands[0]);
    case Op::Abs:
      return call("fabs", operands);
    case Op::Round:
      return call("rint", operands);
    case Op::Mod:
      return call("fmod", operands);
    case Op::Pow:
      return call("float_power", operands);
    default:
      // CUDA or the prelude has a function with the name of each other op.
      return symbol_of(op).empty() ? call(to_text(op), operands) : join(operands, symbol_of(op));
  }
}

// Unsigned arithmetic wraps, and the compiler narrows it again.
std::string integer_expression(Op op, DType dtype, const Operands& operands) {
  switch (op) {
    case Op::Neg:
      return str(dtype, "(0 - uint64(", operands[0], "))");
    case Op::Abs:
      return call("integer_abs", operands);
    case Op::Div:
      return call("integer_div", operands);
    case Op::Mod:
      return call("integer_mod", operands);
    case Op::Pow:
      return call("integer_power", operands);
    case Op::ShiftRight:
      return str(operands[0], " >> (", operands[1], " % 64)");
    default:
      return str(dtype, "(uint64(", operands[0], ")", symbol_of(op), "uint64(", operands[1], "))");
  }
}

std::string number_text(const Scalar& value) {
  if (const auto* real = std::get_if<double>(&value)) {
    return std::isfinite(*real) ? to_text(*real)
                                : str("__longlong_as_double(",
                                      literal(std::bit_cast<int64_t>(*real), DType::Int64), ")");
  }
  if (const auto* natural = std::get_if<uint64_t>(&value)) {
    return str(*natural, "ull");
  }
  const auto whole = scalar_as<int64_t>(value);
  return whole == std::numeric_limits<int64_t>::min() ? "1ull << 63" : to_text(whole);
}

}  // namespace

DType computed_as(DType dtype) {
  return is_float(dtype) && size_of(dtype) == 2 ? DType::Float32 : dtype;
}

std::string literal(const Scalar& value, DType dtype) {
  const DType wide = computed_as(dtype);
  return cast_expression(str(wide, "(", number_text(cast(value, dtype)), ")"), wide, dtype);
}

std::string cast_expression(const std::string& operand, DType from, DType to) {
  if (from == to) {
    return operand;
  }
  if (computed_as(from) != from) {
    return cast_expression(str("widen(", operand, ")"), DType::Float32, to);
  }
  if (computed_as(to) != to) {
    const bool fits_float32 = from == DType::Float32 || size_of(from) <= 2;
    return str("to_", to, "(", fits_float32 ? operand : call("round_to_odd", {operand}), ")");
  }
  if (is_float(from) && is_integer(to)) {
    return call("saturate", {operand, literal(lowest(to), to), literal(highest(to), to)});
  }
  return str(to, "(", operand, ")");
}

std::string op_expression(Op op, DType dtype, Operands operands) {
  if (op == Op::Select) {
    return str(operands[0], " ? ", operands[1], " : ", operands[2]);
  }
  const DType wide = computed_as(dtype);
  for (std::string& operand : operands) {
    operand = cast_expression(operand, dtype, wide);
  }
  if (is_comparison(op)) {
    return join(operands, symbol_of(op));
  }
  if (op == Op::Max || op == Op::Min) {
    return cast_expression(call(op == Op::Max ? "maximum" : "minimum", operands), wide, dtype);
  }
  return is_float(dtype) ? cast_expression(float_expression(op, operands), wide, dtype)
                         : integer_expression(op, dtype, operands);
}

std::string linear_expression(int64_t offset, const std::vector<std::string>& names,
                              std::span<const int64_t> strides) {
  std::vector<std::string> terms;
  if (offset != 0) {
    terms.push_back(to_text(offset));
  }
  for (size_t axis = 0; axis < names.size(); ++axis) {
    if (strides[axis] != 0) {
      terms.push_back(strides[axis] == 1 ? names[axis] : str(names[axis], " * ", strides[axis]));
    }
  }
  return terms.empty() ? "0" : join(terms, " + ");
}

std::string coordinate_expression(const std::string& number, std::span<const int64_t> shape,
                                  size_t axis) {
  const int64_t inner = element_count(shape.subspan(axis + 1));
  const std::string quotient = inner == 1 ? number : str(number, " / ", inner);
  return axis == 0 ? quotient : str(quotient, " % ", shape[axis]);
}

}  // namespace graphrun::cuda
