#include "format/syntax_walk.h"

#include <algorithm>

#include "kernels/tensor/overloaded.h"

namespace graphrun {
namespace {

void visit_target(Target& target, const SlotVisitor& visit) {
  if (target.slot >= 0) {
    visit(target.slot);
  }
  for (Target& member : target.members) {
    visit_target(member, visit);
  }
}

void for_each_bound_slot(Statement& statement, const SlotVisitor& visit) {
  for_each_statement(statement, [&](Statement& inner) {
    if (auto* bind = std::get_if<syntax::Bind>(&inner.form); bind != nullptr && bind->target) {
      visit_target(*bind->target, visit);
    } else if (auto* loop = std::get_if<syntax::For>(&inner.form)) {
      visit_target(loop->target, visit);
    }
  });
}

void for_each_slot_in_expressions(Statement& statement, const SlotVisitor& visit) {
  for_each_expression(statement, [&](Expression& expression) {
    if (auto* name = std::get_if<syntax::Name>(&expression.form)) {
      visit(name->slot);
    } else if (auto* comprehension = std::get_if<syntax::Comprehension>(&expression.form)) {
      for (syntax::Comprehension::Clause& clause : comprehension->clauses) {
        visit_target(clause.target, visit);
      }
    }
  });
}

}  // namespace

void for_each_part(Expression& expression, const ExpressionVisitor& visit) {
  const auto visit_all = [&](std::vector<Expression>& parts) {
    std::ranges::for_each(parts, std::cref(visit));
  };
  const auto visit_shared = [&](ExpressionPtr& part) {
    if (part) {
      const auto copy = std::make_shared<Expression>(*part);
      visit(*copy);
      part = copy;
    }
  };
  match(
      expression.form, [&](syntax::Tuple& tuple) { visit_all(tuple.items); },
      [&](syntax::Starred& starred) { visit_shared(starred.operand); },
      [&](syntax::Unary& unary) { visit_shared(unary.operand); },
      [&](syntax::Chain& chain) { visit_all(chain.operands); },
      [&](syntax::Conditional& choice) {
        visit_shared(choice.condition);
        visit_shared(choice.if_true);
        visit_shared(choice.if_false);
      },
      [&](syntax::Comprehension& comprehension) {
        for (syntax::Comprehension::Clause& clause : comprehension.clauses) {
          visit_shared(clause.items);
          visit_all(clause.conditions);
        }
        visit_shared(comprehension.element);
      },
      [&](syntax::Call& call) {
        visit_shared(call.callee);
        visit_all(call.arguments);
        for (Named<ExpressionPtr>& keyword : call.keywords) {
          visit_shared(keyword.value);
        }
      },
      [&](syntax::Attribute& attribute) { visit_shared(attribute.object); },
      [&](syntax::Index& index) {
        visit_shared(index.object);
        visit_all(index.subscripts);
      },
      [&](syntax::Slice& slice) {
        visit_shared(slice.start);
        visit_shared(slice.stop);
        visit_shared(slice.step);
      },
      [](auto&) {});
}

void for_each_statement(Statement& statement, const std::function<void(Statement&)>& visit) {
  const auto visit_block = [&](Block& block) {
    for (Statement& inner : block) {
      for_each_statement(inner, visit);
    }
  };
  visit(statement);
  match(
      statement.form, [](syntax::Bind&) {},
      [&](syntax::If& choice) {
        visit_block(choice.then_block);
        visit_block(choice.else_block);
      },
      [&](auto& loop) { visit_block(loop.body); });
}

void for_each_expression(Statement& statement, const ExpressionVisitor& visit) {
  const ExpressionVisitor descend = [&](Expression& expression) {
    visit(expression);
    for_each_part(expression, descend);
  };
  for_each_statement(statement, [&](Statement& inner) {
    match(
        inner.form, [&](syntax::Bind& bind) { descend(bind.value); },
        [&](syntax::For& loop) { descend(loop.items); },
        [&](auto& conditional) { descend(conditional.condition); });
  });
}

void for_each_slot(Statement& statement, const SlotVisitor& visit) {
  for_each_slot_in_expressions(statement, visit);
  for_each_bound_slot(statement, visit);
}

SlotUse slot_use(Statement statement) {
  SlotUse use;
  for_each_slot_in_expressions(statement, [&](int slot) { use.reads.insert(slot); });
  for_each_bound_slot(statement, [&](int slot) { use.binds.insert(slot); });
  return use;
}

std::set<int> slots_read(const Expression& expression) {
  return slot_use({expression.span, syntax::Bind{std::nullopt, expression}}).reads;
}

Statement binding(int slot, Expression value, const Span& span) {
  return {span, syntax::Bind{Target{span, slot}, std::move(value)}};
}

}  // namespace graphrun
