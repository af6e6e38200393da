#include "engine/interpreter/bindings.h"

#include "kernels/tensor/lists.h"
#include "kernels/tensor/overloaded.h"

namespace graphrun {

std::vector<int> slots_of(const Target& target) {
  std::vector<int> slots(target.slot >= 0 ? 1 : 0, target.slot);
  for (const Target& member : target.members) {
    slots = joined(std::move(slots), slots_of(member));
  }
  return slots;
}

void collect_bound_slots(const Block& block, std::set<int>& slots) {
  const auto add = [&](const Target& target) {
    for (int slot : slots_of(target)) {
      slots.insert(slot);
    }
  };
  for (const Statement& statement : block) {
    match(
        statement.form, [&](const syntax::Bind& bind) { add(bind.target.value_or(Target())); },
        [&](const syntax::For& loop) {
          add(loop.target);
          collect_bound_slots(loop.body, slots);
        },
        [&](const syntax::If& choice) {
          collect_bound_slots(choice.then_block, slots);
          collect_bound_slots(choice.else_block, slots);
        },
        [&](const syntax::While& loop) { collect_bound_slots(loop.body, slots); });
  }
}

}  // namespace graphrun
