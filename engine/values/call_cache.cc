#include "engine/values/call_cache.h"

#include "engine/primitives/fixed.h"
#include "engine/runtime/runtime.h"
#include "engine/values/tree.h"

namespace graphrun {
namespace {

// Graphs for ever new shapes, or specialised on ever new values, must not pile up.
constexpr size_t kMostSignatures = 2048;
constexpr size_t kMostSpecialisations = 64;

constexpr size_t kMostSimpleArrays = 4;

Value tuple_of(std::span<const Value> values) {
  return Value::tuple(Values(values.begin(), values.end()));
}

bool passes_guards(const CachedCall& cached, std::span<const Value> arguments) {
  const Arrays arrays = arrays_in(tuple_of(arguments));
  return std::ranges::all_of(cached.trace.guards, [&](const Guard& guard) {
    return same_bits(guard.value, Builder::current().value_of(arrays[guard.argument]));
  });
}

bool fits(const CachedCall& cached, std::span<const Value> arguments) {
  return same_signature(cached.signature, arguments) &&
         (cached.trace.guards.empty() || passes_guards(cached, arguments));
}

bool is_simple(const CachedCall& cached) {
  const size_t arrays = std::ranges::count_if(cached.signature, &Value::is<TensorType>);
  return cached.result.is<TensorType>() && cached.trace.written.empty() &&
         cached.trace.graph.inputs.size() == arrays && arrays <= kMostSimpleArrays;
}

// As Builder::emit would, but with no list on the heap: that is half of what a tiny operator costs.
Value run_simple(const CachedCall& cached, std::span<Value> arguments, Builder& builder) {
  std::array<Buffer, kMostSimpleArrays> inputs;
  size_t count = 0;
  for (Value& argument : arguments) {
    if (auto* array = std::get_if<Array>(&argument.data())) {
      inputs[count++] = builder.buffer_of(std::move(*array));
    }
  }
  const auto& call = static_cast<const Call&>(*cached.call);
  builder.runtime().count_lookup(call);
  Buffer output;
  call.run(builder.runtime(), std::span(inputs).first(count), {&output, 1});
  return Array::on_device(call.results().front(), std::move(output));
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

std::shared_ptr<const CachedCall> CallCache::record(std::span<const Value> arguments,
                                                    const Function& function) const {
  Builder& builder = Builder::current();
  // An operator's nodes take the place of each of its calls in turn.
  std::optional<Builder::PlaceScope> nowhere;
  if (kind_ == Call::Kind::Operator) {
    nowhere.emplace(Builder::Place{});
  }
  const Value given = tuple_of(arguments);
  CachedCall cached{*signature_of(given).items()};
  cached.trace = builder.trace_like(arrays_in(given), [&](const Arrays& arrays) {
    const Value result = function(*filled(given, arrays).items());
    cached.result = signature_of(result);
    return arrays_in(result);
  });
  if (kind_ == Call::Kind::Model) {
    fix_unassigned_parameters(cached.trace);
  }
  cached.is_simple = is_simple(cached);
  cached.call = std::make_shared<Call>(name_, kind_, std::exchange(cached.trace.graph, {}));
  return std::make_shared<const CachedCall>(std::move(cached));
}

const std::shared_ptr<const CachedCall>& CallCache::find_or_record(std::span<const Value> arguments,
                                                                   const Function& function) {
  if (latest_ && fits(*latest_, arguments)) {
    return latest_;
  }
  const size_t hash = signature_hash(arguments);
  for (const auto& cached : calls_[hash]) {
    if (fits(*cached, arguments)) {
      return latest_ = cached;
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
  return latest_ = std::move(cached);
}

Value CallCache::call(std::span<Value> arguments, const Function& function) {
  Builder& builder = Builder::current();
  if (find_or_record(arguments, function)->is_simple && builder.only_runs()) {
    return run_simple(*latest_, arguments, builder);
  }
  const std::shared_ptr<const CachedCall> cached = latest_;
  Arrays operands;
  operands.reserve(arguments.size() + cached->trace.implicit.size());
  for (Value& argument : arguments) {
    collect_arrays(std::exchange(argument, {}), operands);
  }
  for (const auto& operand : cached->trace.implicit) {
    operands.push_back(builder.slot_operand(cached->trace, std::get<Slot>(operand)));
  }
  return filled(
      cached->result,
      builder.settle_slots(cached->trace, builder.emit(cached->call, std::move(operands))));
}

}  // namespace graphrun
