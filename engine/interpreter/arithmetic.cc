#include "engine/interpreter/arithmetic.h"

#include "engine/interpreter/interpreter.h"
#include "engine/operators/table.h"
#include "engine/values/convert.h"
#include "engine/values/tree.h"

namespace graphrun {
namespace {

using Sign = syntax::BinaryOperator;

struct Spelling {
  std::string_view sign;
  std::string_view op;
};

// In the order of syntax::BinaryOperator.
constexpr std::array<Spelling, 17> kSpellings = {{
    {"+", "Add"},
    {"-", "Sub"},
    {"*", "Mul"},
    {"/", "RealDiv"},
    {"//", "FloorDiv"},
    {"%", "FloorMod"},
    {"**", "Pow"},
    {"@", "MatMul"},
    {"&", "BitwiseAnd"},
    {"|", "BitwiseOr"},
    {"^", "BitwiseXor"},
    {"==", "Equal"},
    {"!=", "NotEqual"},
    {"<", "Less"},
    {"<=", "LessEqual"},
    {">", "Greater"},
    {">=", "GreaterEqual"},
}};

std::string_view sign_text(Sign sign) {
  return kSpellings[static_cast<size_t>(sign)].sign;
}

[[noreturn]] void refuse(Sign sign, const Value& left, const Value& right) {
  fail("'", sign_text(sign), "' cannot take ", left, " and ", right);
}

int64_t within_int64(__int128_t number) {
  if (number > INT64_MAX || number < INT64_MIN) {
    fail("the result is past the limit of int64");
  }
  return static_cast<int64_t>(number);
}

int64_t whole_power(int64_t base, int64_t exponent) {
  int64_t result = 1;
  // Beyond 64 factors the result has overflowed, or only the exponent's parity matters.
  for (int64_t left = exponent > 65 ? 64 + exponent % 2 : exponent; left > 0; --left) {
    result = within_int64(__int128_t{result} * base);
  }
  return result;
}

Value integer_arithmetic(Sign sign, __int128_t a, __int128_t b) {
  const bool rounds_up = b != 0 && a % b != 0 && (a < 0) != (b < 0);
  switch (sign) {
    case Sign::Add:
      return within_int64(a + b);
    case Sign::Subtract:
      return within_int64(a - b);
    case Sign::Multiply:
      return within_int64(a * b);
    case Sign::FloorDivide:
      return within_int64(a / b - (rounds_up ? 1 : 0));
    case Sign::Modulo:
      return within_int64(a % b + (rounds_up ? b : 0));
    case Sign::Power:
      return whole_power(within_int64(a), within_int64(b));
    case Sign::BitAnd:
      return within_int64(a & b);
    case Sign::BitOr:
      return within_int64(a | b);
    default:
      return within_int64(a ^ b);
  }
}

double real_arithmetic(Sign sign, double a, double b) {
  const double remainder = sign == Sign::FloorDivide || sign == Sign::Modulo ? std::fmod(a, b) : 0;
  const bool rounds_up = remainder != 0 && (remainder < 0) != (b < 0);
  switch (sign) {
    case Sign::Add:
      return a + b;
    case Sign::Subtract:
      return a - b;
    case Sign::Multiply:
      return a * b;
    case Sign::Divide:
      return a / b;
    case Sign::FloorDivide:
      return std::nearbyint((a - remainder) / b) - (rounds_up ? 1 : 0);
    case Sign::Modulo:
      return remainder + (rounds_up ? b : 0);
    default:
      if (a < 0 && std::isfinite(a) && std::isfinite(b) && b != std::floor(b)) {
        fail(a, " ** ", b, " is not a real number");
      }
      return std::pow(a, b);
  }
}

Value number_arithmetic(Sign sign, const Value& left, const Value& right) {
  const bool are_integers = !left.is<double>() && !right.is<double>();
  const bool is_bitwise = sign >= Sign::BitAnd;
  const bool divides = sign >= Sign::Divide && sign <= Sign::Modulo;
  const bool inverts = sign == Sign::Power && to_real(right) < 0;
  if (sign == Sign::MatrixMultiply || (is_bitwise && !are_integers)) {
    refuse(sign, left, right);
  }
  if ((divides && to_real(right) == 0) || (inverts && to_real(left) == 0)) {
    fail("division by zero: ", left, " ", sign_text(sign), " ", right);
  }
  if (!are_integers || sign == Sign::Divide || inverts) {
    return real_arithmetic(sign, to_real(left), to_real(right));
  }
  Value result;
  try {
    result = integer_arithmetic(sign, to_integer(left), to_integer(right));
  } catch (const Error& error) {
    throw error.within(left, " ", sign_text(sign), " ", right, ": ");
  }
  return is_bitwise && left.is<bool>() && right.is<bool>() ? Value(is_true(result)) : result;
}

// Unordered for NaN, and for unequal values that have no order.
std::partial_ordering plain_order(const Value& a, const Value& b) {
  if (a.is_tensor() || b.is_tensor()) {
    fail("a tuple that holds tensors cannot be compared before the run");
  }
  if (a.is_number() && b.is_number()) {
    return scalar_as<long double>(to_scalar(a)) <=> scalar_as<long double>(to_scalar(b));
  }
  if (a.is<std::string>() && b.is<std::string>()) {
    return *a.as<std::string>() <=> *b.as<std::string>();
  }
  if (a.is<Tuple>() && b.is<Tuple>()) {
    return std::lexicographical_compare_three_way(
        a.items()->begin(), a.items()->end(), b.items()->begin(), b.items()->end(), plain_order);
  }
  return same_signature(a, b) ? std::partial_ordering::equivalent
                              : std::partial_ordering::unordered;
}

bool plain_comparison(Sign sign, const Value& left, const Value& right) {
  const std::partial_ordering order = plain_order(left, right);
  if (sign == Sign::Equal || sign == Sign::NotEqual) {
    return std::is_eq(order) == (sign == Sign::Equal);
  }
  const bool is_ordered = (left.is_number() && right.is_number()) ||
                          (left.is<Tuple>() && right.is<Tuple>()) ||
                          (left.is<std::string>() && right.is<std::string>());
  if (!is_ordered) {
    refuse(sign, left, right);
  }
  const bool allows_equal = sign == Sign::LessEqual || sign == Sign::GreaterEqual;
  return (allows_equal && std::is_eq(order)) ||
         (sign <= Sign::LessEqual ? std::is_lt(order) : std::is_gt(order));
}

bool is_member(Interpreter& interpreter, const Value& item, const Value& container) {
  const auto* word = item.as<std::string>();
  if (const auto* group = container.as<const Group*>()) {
    return (*group)->find(word != nullptr ? *word : str(to_integer(item))) != nullptr;
  }
  if (word != nullptr && container.is<std::string>()) {
    return container.as<std::string>()->find(*word) != std::string::npos;
  }
  if (item.is_tensor() || container.is_tensor()) {
    fail("'in' needs values that are known before the run, but got ", item, " and ", container);
  }
  return std::ranges::any_of(interpreter.items_of(container), [&](const Value& other) {
    return std::is_eq(plain_order(item, other));
  });
}

bool is_identical(const Value& a, const Value& b) {
  if (a.is<Array>() || b.is<Array>()) {
    return a.is<Array>() && b.is<Array>() && a.as<Array>()->identity() == b.as<Array>()->identity();
  }
  return same_signature(a, b);
}

Value repeated(const Values& items, int64_t times) {
  require_tuple_length(within_int64(__int128_t{times} * std::ssize(items)));
  Values result;
  for (int64_t turn = 0; turn < times && !items.empty(); ++turn) {
    result = joined(std::move(result), items);
  }
  return Value::tuple(std::move(result));
}

Value sequence_arithmetic(Sign sign, const Value& left, const Value& right) {
  if (sign == Sign::Add && left.is<Tuple>() && right.is<Tuple>()) {
    return Value::tuple(joined(*left.items(), *right.items()));
  }
  if (sign == Sign::Add && left.is<std::string>() && right.is<std::string>()) {
    if (left.as<std::string>()->size() + right.as<std::string>()->size() > 16'000'000) {
      fail("the string is past the limit of 16 million characters");
    }
    return *left.as<std::string>() + *right.as<std::string>();
  }
  if (sign == Sign::Multiply && left.is<Tuple>() && right.is<int64_t>()) {
    return repeated(*left.items(), to_integer(right));
  }
  if (sign == Sign::Multiply && left.is<int64_t>() && right.is<Tuple>()) {
    return repeated(*right.items(), to_integer(left));
  }
  refuse(sign, left, right);
}

}  // namespace

Value apply_unary(Interpreter& interpreter, syntax::UnaryOperator op, Value operand) {
  using Unary = syntax::UnaryOperator;
  if (op == Unary::Not || (op == Unary::Invert && operand.is<bool>())) {
    return !is_true(operand);
  }
  if (operand.is_tensor()) {
    constexpr std::array kOperators = {"Neg", "Identity", "BitwiseNot"};
    return interpreter.call(kOperators[static_cast<size_t>(op)], {std::move(operand)});
  }
  if (op == Unary::Invert) {
    return ~to_integer(operand);
  }
  const int direction = op == Unary::Minus ? -1 : 1;
  if (operand.is<double>() || !operand.is_number()) {
    return direction * to_real(operand);
  }
  return within_int64(__int128_t{direction} * to_integer(operand));
}

Value apply_binary(Interpreter& interpreter, Sign sign, Value&& left, Value&& right) {
  if (sign == Sign::In || sign == Sign::NotIn) {
    return is_member(interpreter, left, right) == (sign == Sign::In);
  }
  if (sign == Sign::Is || sign == Sign::IsNot) {
    return is_identical(left, right) == (sign == Sign::Is);
  }
  if (left.is_tensor() || right.is_tensor() || (sign == Sign::MatrixMultiply && left.is<Tuple>())) {
    static const std::vector<const Operator*> operators =
        each(kSpellings, [](const Spelling& spelling) { return find_operator(spelling.op); });
    std::array operands = {std::move(left), std::move(right)};
    return interpreter.operators().call(*operators[static_cast<size_t>(sign)], operands);
  }
  if (sign >= Sign::Equal) {
    return plain_comparison(sign, left, right);
  }
  return left.is_number() && right.is_number() ? number_arithmetic(sign, left, right)
                                               : sequence_arithmetic(sign, left, right);
}

}  // namespace graphrun
