#include "engine/bodies/branch.h"

#include <set>

#include "engine/primitives/fixed.h"
#include "engine/primitives/maths.h"
#include "engine/primitives/tangents.h"
#include "engine/runtime/dead_code.h"
#include "engine/runtime/runtime.h"
#include "engine/transforms/batching.h"
#include "engine/transforms/tape.h"

namespace graphrun {
namespace {

// Makes the trace give back each of these slots, changed or not.
void write_all(Trace& trace, const std::set<Slot>& slots) {
  ValueIds outputs = part(trace.graph.outputs, 0, trace.result_count());
  size_t next_written = trace.result_count();
  for (Slot slot : slots) {
    if (std::ranges::binary_search(trace.written, slot)) {
      outputs.push_back(trace.graph.outputs[next_written++]);
    } else {
      const size_t input = trace.input_for(slot, Builder::current().slot_type(slot));
      outputs.push_back(trace.graph.inputs[input]);
    }
  }
  trace.graph.outputs = outputs;
  trace.written.assign(slots.begin(), slots.end());
}

// Gives both graphs the same inputs, and returns the operands for them.
Arrays share_operands(std::array<Trace, 2>& sides) {
  Arrays operands;
  std::unordered_map<uint64_t, size_t> places;
  std::array<std::unordered_map<size_t, ValueId>, 2> inputs;
  for (size_t side = 0; side < 2; ++side) {
    const Arrays own = Builder::current().implicit_operands(sides[side]);
    for (size_t index = 0; index < own.size(); ++index) {
      const auto [place, is_new] = places.try_emplace(own[index].identity(), operands.size());
      // One side may know an array twice: by name, and as the value of a slot.
      if (!is_new && inputs[side].contains(place->second)) {
        place->second = operands.size();
      }
      if (place->second == operands.size()) {
        operands.push_back(own[index]);
      }
      inputs[side][place->second] = sides[side].graph.inputs[index];
    }
  }
  for (size_t side = 0; side < 2; ++side) {
    Graph& graph = sides[side].graph;
    graph.inputs.clear();
    for (size_t place = 0; place < operands.size(); ++place) {
      if (inputs[side].contains(place)) {
        graph.inputs.push_back(inputs[side].at(place));
      } else {
        graph.add_input(operands[place].type());
      }
    }
  }
  return operands;
}

Trace trace_side(const std::function<Arrays()>& side) {
  return Builder::current().trace({}, [&](const Arrays&) { return side(); });
}

}  // namespace

Arrays branch(const Array& condition, const std::function<Arrays()>& if_true,
              const std::function<Arrays()>& if_false) {
  std::array sides = {trace_side(if_true), trace_side(if_false)};
  std::set<Slot> written(sides[0].written.begin(), sides[0].written.end());
  written.insert(sides[1].written.begin(), sides[1].written.end());
  for (Trace& side : sides) {
    write_all(side, written);
  }
  const Arrays operands = share_operands(sides);
  const auto node = std::make_shared<Branch>(sides[0].graph, sides[1].graph);
  Builder& builder = Builder::current();
  return builder.settle_slots(sides[0], builder.emit(node, inserted(operands, 0, condition)));
}

Arrays replay_masked(const Graph& graph, const Batch& batch, const std::vector<Batched>& inputs) {
  // A zero cotangent times a NaN is still NaN, so idle slices are cut off where they come in.
  const auto guarded = each(inputs, [&](const Batched& input) {
    if (!is_float(input.array.dtype()) || !Builder::current().is_differentiating()) {
      return input;
    }
    const Array x = batch.spread(input);
    return Batched{select(Batch::along_batch(*batch.mask, x), x, stop_gradient(x)), true};
  });
  return each(replay_batched(graph, batch, guarded),
              [&](const Batched& x) { return batch.spread(x); });
}

Branch::Branch(Graph if_true, Graph if_false)
    : HostPrimitive(inserted(if_true.types_of(if_true.inputs), 0, {DType::Bool, {}}),
                    if_true.types_of(if_true.outputs)),
      sides_{Body(std::move(if_true)), Body(std::move(if_false))} {
  require(sides_[1].output_types() == results(), sides_[1].output_types());
}

Tangents Branch::branch_on_tangents(const Array& condition, const Types& types,
                                    const std::function<Tangents(const Graph&)>& rule) const {
  std::array<Flags, 2> found;
  const auto trace_rule = [&](size_t side) {
    return trace_side([&] {
      const Tangents tangents = rule(sides_[side].graph());
      found[side] = presence(tangents);
      return present(tangents);
    });
  };
  const std::array traces = {trace_rule(0), trace_rule(1)};
  const Flags flags = either(found[0], found[1]);
  const auto completed = [&](size_t side) {
    return or_zeros(chosen(spaced_out(replay(traces[side]), found[side]), flags),
                    chosen(types, flags));
  };
  return spaced_out(branch(
                        condition, [&] { return completed(0); }, [&] { return completed(1); }),
                    flags);
}

Tangents Branch::jvp(const Application& at, const Tangents& tangents) const {
  return branch_on_tangents(at.inputs[0], results(), [&](const Graph& side) {
    return push_forward(side, part(at.inputs, 1), part(tangents, 1)).tangents;
  });
}

Tangents Branch::add_vjp(const Application& at, Tangents&& cotangents, const Flags& wanted,
                         Tangents& so_far) const {
  const Tangents sums = std::exchange(so_far, {});
  return branch_on_tangents(at.inputs[0], operands(), [&](const Graph& side) {
    const Tangents found =
        pull_back(side, part(at.inputs, 1), cotangents, part(wanted, 1), part(sums, 1));
    return inserted(found, 0, std::nullopt);
  });
}

std::vector<Batched> Branch::branch_per_slice(const Batch& batch,
                                              const std::vector<Batched>& inputs) const {
  const Array& condition = inputs[0].array;
  const auto run_side = [&](const Body& side, const Array& takes) {
    const Array mask = batch.mask ? takes & *batch.mask : takes;
    const auto masked = [&] {
      return replay_masked(side.graph(), {batch.size, mask}, part(inputs, 1));
    };
    const auto skipped = [&] {
      return each(results(), [&](const TensorType& type) { return batch.spread({zeros(type)}); });
    };
    return branch(reduce_all(Op::Max, mask), masked, skipped);
  };
  const Arrays if_true = run_side(sides_[0], condition);
  const Arrays if_false = run_side(sides_[1], !condition);
  std::vector<Batched> outputs;
  for (size_t index = 0; index < if_true.size(); ++index) {
    const Array takes = Batch::along_batch(condition, if_true[index]);
    outputs.push_back({select(takes, if_true[index], if_false[index]), true});
  }
  return outputs;
}

std::vector<Batched> Branch::batch(const Batch& batch, const std::vector<Batched>& inputs) const {
  if (inputs[0].is_mapped) {
    return branch_per_slice(batch, inputs);
  }
  std::array<Flags, 2> found;
  const auto trace_batched = [&](size_t side) {
    return trace_side([&] {
      const auto outputs = replay_batched(sides_[side].graph(), batch, part(inputs, 1));
      found[side] = mapped_flags(outputs);
      return arrays_of(outputs);
    });
  };
  const std::array traces = {trace_batched(0), trace_batched(1)};
  const Flags flags = either(found[0], found[1]);
  const auto completed = [&](size_t side) {
    return spread_where(batch, with_flags(replay(traces[side]), found[side]), flags);
  };
  return with_flags(
      branch(
          inputs[0].array, [&] { return completed(0); }, [&] { return completed(1); }),
      flags);
}

Arrays Branch::without_effects(const Arrays& inputs) const {
  const auto again = [&](size_t side) { return recompute(sides_[side].graph(), part(inputs, 1)); };
  return branch(
      inputs[0], [&] { return again(0); }, [&] { return again(1); });
}

void Branch::prepare(Runtime& runtime) const {
  for (const Body& side : sides_) {
    side.plan(runtime);
  }
}

void Branch::run(Runtime& runtime, std::span<Buffer> inputs, std::span<Buffer> outputs) const {
  const bool is_true = runtime.read_number(operands()[0], inputs[0]) != 0;
  sides_[is_true ? 0 : 1].run(runtime, inputs.subspan(1), outputs);
}

PrimitivePtr Branch::with_fixed(const std::vector<FixedPtr>& operands) const {
  return std::make_shared<Branch>(reading_fixed(sides_[0].graph(), part(operands, 1)),
                                  reading_fixed(sides_[1].graph(), part(operands, 1)));
}

std::optional<HostPrimitive::Pruned> Branch::prune(const Flags& used) const {
  Graph if_true = sides_[0].graph();
  Graph if_false = sides_[1].graph();
  const Flags kept = either(sweep_for(if_true, used), sweep_for(if_false, used));
  if (!contains(used, false) && !contains(kept, false)) {
    return std::nullopt;
  }
  if_true.inputs = chosen(if_true.inputs, kept);
  if_false.inputs = chosen(if_false.inputs, kept);
  return Pruned{std::make_shared<Branch>(std::move(if_true), std::move(if_false)),
                inserted(kept, 0, true), used};
}

}  // namespace graphrun
