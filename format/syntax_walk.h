// Walks over syntax trees, for those who derive one model from another.
#pragma once

#include <functional>
#include <set>

#include "format/statement.h"

namespace graphrun {

using ExpressionVisitor = std::function<void(Expression&)>;
using SlotVisitor = std::function<void(int& slot)>;

// The direct parts, in the order of evaluation. Shared parts are copied first, so that a change
// touches no other tree.
void for_each_part(Expression& expression, const ExpressionVisitor& visit);

// The statement, and all that are nested in it.
void for_each_statement(Statement& statement, const std::function<void(Statement&)>& visit);

// Every expression in the statement, at any depth.
void for_each_expression(Statement& statement, const ExpressionVisitor& visit);

// Every place that reads or binds a name.
void for_each_slot(Statement& statement, const SlotVisitor& visit);

// The names that a statement may read and may bind.
struct SlotUse {
  std::set<int> reads;
  std::set<int> binds;
};

SlotUse slot_use(Statement statement);
std::set<int> slots_read(const Expression& expression);

// `name = value`.
Statement binding(int slot, Expression value, const Span& span);

}  // namespace graphrun
