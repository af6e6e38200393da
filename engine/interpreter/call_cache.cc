#include "engine/interpreter/call_cache.h"

#include "engine/interpreter/tree.h"
#include "engine/primitives/fixed.h"
#include "engine/runtime/runtime.h"

namespace graphrun {
namespace {

// Graphs for ever new shapes, or specialised on ever new values, must not pile up.
constexpr size_t kMostSignatures = 2048;
constexpr size_t kMostSpecialisations = 64;

bool passes_guards(const CachedCall& cached, const Values& arguments) {
  if (cached.trace.guards.empty()) {
    return true;
  }
  const Arrays arrays = arrays_in(Value::tuple(arguments));
  return std::ranges::all_of(cached.trace.guards, [&](const Guard& guard) {
    return same_bits(guard.value, Builder::current().value_of(arrays[guard.argument]));
  });
}

// What a whole model does not assign, nothing does; so its graph reads that for itself.
void fix_unassigned_parameters(Trace& trace) {
  std::vector<FixedPtr> fixed;
  Flags stays(trace.argument_count(), true);
  for (const auto& operand : trace.implicit) {
    const Slot slot = std::get<Slot>(operand);
    Builder& builder = Builder::current();
    stays.push_back(slot < kFirstParameter || std::ranges::binary_search(trace.written, slot));
    fixed.push_back(stays.back() ? nullptr
                                 : builder.runtime().shared(std::make_shared<Fixed>(slot)));
  }
  trace.graph = reading_fixed(trace.graph, fixed);
  trace.implicit = chosen(trace.implicit, part(stays, trace.argument_count()));
  trace.graph.inputs = chosen(trace.graph.inputs, stays);
}

}  // namespace

std::shared_ptr<const CachedCall> CallCache::record(const Values& arguments,
                                                    const Function& function) const {
  Builder& builder = Builder::current();
  // An operator's nodes take the place of each of its calls in turn.
  std::optional<Builder::PlaceScope> nowhere;
  if (kind_ == Call::Kind::Operator) {
    nowhere.emplace(Builder::Place{});
  }
  const Value given = Value::tuple(arguments);
  CachedCall cached{*signature_of(given).items()};
  cached.trace = builder.trace_like(arrays_in(given), [&](const Arrays& arrays) {
    const Value result = function(*filled(given, arrays).items());
    cached.result = signature_of(result);
    return arrays_in(result);
  });
  if (kind_ == Call::Kind::Model) {
    fix_unassigned_parameters(cached.trace);
  }
  cached.call = std::make_shared<Call>(name_, kind_, std::exchange(cached.trace.graph, {}));
  return std::make_shared<const CachedCall>(std::move(cached));
}

std::shared_ptr<const CachedCall> CallCache::find_or_record(const Values& arguments,
                                                            const Function& function) {
  const size_t hash = signature_hash(arguments);
  for (const auto& cached : calls_[hash]) {
    if (same_signature(cached->signature, arguments) && passes_guards(*cached, arguments)) {
      return cached;
    }
  }
  std::shared_ptr<const CachedCall> cached = record(arguments, function);
  if (calls_.size() > kMostSignatures) {
    calls_.clear();
  }
  auto& candidates = calls_[hash];
  if (candidates.size() == kMostSpecialisations) {
    candidates.pop_back();
  }
  candidates.insert(candidates.begin(), cached);
  return cached;
}

Value CallCache::call(Values arguments, const Function& function) {
  const std::shared_ptr<const CachedCall> cached = find_or_record(arguments, function);
  Builder& builder = Builder::current();
  Arrays operands;
  operands.reserve(arguments.size() + cached->trace.implicit.size());
  for (const Value& argument : arguments) {
    collect_arrays(argument, operands);
  }
  // With these gone, a temporary has no other holder, and its buffer can be used again.
  arguments.clear();
  for (const auto& operand : cached->trace.implicit) {
    operands.push_back(builder.slot_operand(cached->trace, std::get<Slot>(operand)));
  }
  return filled(
      cached->result,
      builder.settle_slots(cached->trace, builder.emit(cached->call, std::move(operands))));
}

}  // namespace graphrun
