// The operator signs of the language: Python's on plain values, and operators on tensors.
#pragma once

#include "engine/values/value.h"

namespace graphrun {

Value apply_unary(Interpreter& interpreter, syntax::UnaryOperator op, Value operand);
// Any but `and` and `or`.
Value apply_binary(Interpreter& interpreter, syntax::BinaryOperator op, Value&& left,
                   Value&& right);

}  // namespace graphrun
