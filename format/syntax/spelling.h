// How operators are written, and how tightly they bind.
#pragma once

#include <array>
#include <string_view>

#include "format/syntax/expression.h"

namespace graphrun::syntax {

// Python's, loosest first.
enum class Precedence : uint8_t {
  Conditional,
  Or,
  And,
  Not,
  Comparison,
  BitOr,
  BitXor,
  BitAnd,
  Sum,
  Product,
  Sign,
  Power,
  Postfix
};

struct Spelling {
  Precedence precedence;
  BinaryOperator op;
  std::string_view symbol;
  std::string_view second_symbol;
};

// All but `**`, which groups from the right.
inline constexpr auto kBinaryOperators = std::to_array<Spelling>({
    {Precedence::Or, BinaryOperator::Or, "or"},
    {Precedence::And, BinaryOperator::And, "and"},
    {Precedence::Comparison, BinaryOperator::Equal, "=="},
    {Precedence::Comparison, BinaryOperator::NotEqual, "!="},
    {Precedence::Comparison, BinaryOperator::Less, "<"},
    {Precedence::Comparison, BinaryOperator::LessEqual, "<="},
    {Precedence::Comparison, BinaryOperator::Greater, ">"},
    {Precedence::Comparison, BinaryOperator::GreaterEqual, ">="},
    {Precedence::Comparison, BinaryOperator::In, "in"},
    {Precedence::Comparison, BinaryOperator::NotIn, "not", "in"},
    {Precedence::Comparison, BinaryOperator::IsNot, "is", "not"},
    {Precedence::Comparison, BinaryOperator::Is, "is"},
    {Precedence::BitOr, BinaryOperator::BitOr, "|"},
    {Precedence::BitXor, BinaryOperator::BitXor, "^"},
    {Precedence::BitAnd, BinaryOperator::BitAnd, "&"},
    {Precedence::Sum, BinaryOperator::Add, "+"},
    {Precedence::Sum, BinaryOperator::Subtract, "-"},
    {Precedence::Product, BinaryOperator::Multiply, "*"},
    {Precedence::Product, BinaryOperator::Divide, "/"},
    {Precedence::Product, BinaryOperator::FloorDivide, "//"},
    {Precedence::Product, BinaryOperator::Modulo, "%"},
    {Precedence::Product, BinaryOperator::MatrixMultiply, "@"},
});

// The next tighter one.
constexpr Precedence above(Precedence precedence) {
  return static_cast<Precedence>(static_cast<int>(precedence) + 1);
}

}  // namespace graphrun::syntax
