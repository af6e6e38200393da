// Building, running and pruning loops. Their transforms are in loop_rules.cc.
#include "engine/bodies/loop.h"

#include "engine/primitives/fixed.h"
#include "engine/primitives/tangents.h"
#include "engine/runtime/dead_code.h"
#include "engine/runtime/runtime.h"
#include "engine/trace/builder.h"

namespace graphrun {
namespace {

// Gives types[begin:end] an axis in front.
Types stacked(Types types, size_t begin, size_t end, const Trip& trip) {
  for (size_t index = begin; index < end; ++index) {
    types[index] = types[index].with_shape(inserted(types[index].shape(), 0, *trip.length));
  }
  return types;
}

}  // namespace

Arrays loop(const Trip& trip, const Arrays& carries, const Arrays& sequences,
            const LoopBody& body) {
  Builder& builder = Builder::current();
  const size_t count = carries.size();
  const Types slices = each(sequences, [](const Array& sequence) {
    return sequence.type().with_shape(without(sequence.shape(), 0));
  });
  Trace trace = builder.trace(joined(types_of(carries), slices), [&](const Arrays& arguments) {
    return body(part(arguments, 0, count), part(arguments, count));
  });

  // The slots that it writes move up, to be the last of the carries.
  std::vector<int> order = counting(0, static_cast<int>(count));
  for (Slot slot : trace.written) {
    order.push_back(static_cast<int>(trace.input_for(slot, builder.slot_type(slot))));
  }
  const size_t all_carries = order.size();
  Graph& graph = trace.graph;
  Flags is_rest(graph.inputs.size(), true);
  for (int position : order) {
    is_rest[position] = false;
  }
  order = joined(order, chosen(counting(0, static_cast<int>(is_rest.size())), is_rest));
  const Arrays operands = joined(joined(carries, sequences), builder.implicit_operands(trace));
  const size_t stacks = trace.result_count() - count;
  graph.inputs = each(order, [&](int position) { return graph.inputs[position]; });
  std::rotate(graph.outputs.begin() + count, graph.outputs.begin() + count + stacks,
              graph.outputs.end());

  Arrays outputs = builder.emit(std::make_shared<Loop>(trip, all_carries, sequences.size(), graph),
                                each(order, [&](int position) { return operands[position]; }));
  std::rotate(outputs.begin() + count, outputs.begin() + all_carries, outputs.end());
  return builder.settle_slots(trace, outputs);
}

Loop::Loop(Trip trip, size_t carries, size_t sequences, Graph body)
    : HostPrimitive(stacked(body.types_of(body.inputs), carries, carries + sequences, trip),
                    stacked(body.types_of(body.outputs), carries, body.outputs.size(), trip)),
      trip_(trip),
      carries_(carries),
      sequences_(sequences),
      body_(std::move(body)) {
  require(part(operands(), 0, carries) == part(results(), 0, carries), results());
}

std::string Loop::text() const {
  if (!trip_.length) {
    return str("while carries=", carries_);
  }
  return str("scan length=", *trip_.length, " carries=", carries_, " sequences=", sequences_,
             trip_.is_reversed ? " reversed" : "");
}

Arrays Loop::turn(const Arrays& carries, const Arrays& slices, const Arrays& constants) const {
  return recompute(body_.graph(), joined(joined(carries, slices), constants));
}

Arrays Loop::without_effects(const Arrays& inputs) const {
  const Parts<Array> given = split(inputs);
  return loop(trip_, given.carries, given.sequences,
              [&](const Arrays& carries, const Arrays& slices) {
                return turn(carries, slices, given.constants);
              });
}

void Loop::run(Runtime& runtime, std::span<Buffer> inputs, std::span<Buffer> outputs) const {
  Device& device = runtime.device();
  const Graph& graph = body_.graph();
  std::vector<Buffer> arguments(inputs.size());
  std::vector<Buffer> produced(outputs.size());
  // The carries move from turn to turn, so that the body can change them in place.
  std::move(inputs.begin(), inputs.begin() + carries_, produced.begin());
  for (size_t stack = carries_; stack < outputs.size(); ++stack) {
    outputs[stack] = device.allocate(results()[stack].bytes());
  }
  for (int64_t done = 0;
       trip_.length ? done < *trip_.length : runtime.read_number(results()[0], produced[0]) != 0;
       ++done) {
    const int64_t position = trip_.is_reversed ? *trip_.length - 1 - done : done;
    std::move(produced.begin(), produced.begin() + carries_, arguments.begin());
    std::copy(inputs.begin() + carries_, inputs.end(), arguments.begin() + carries_);
    for (size_t sequence = carries_; sequence < carries_ + sequences_; ++sequence) {
      const int64_t bytes = graph.types[graph.inputs[sequence]].bytes();
      arguments[sequence] = device.allocate(bytes);
      device.copy(arguments[sequence].get(), inputs[sequence].get() + position * bytes, bytes);
    }
    body_.run(runtime, arguments, produced);
    for (size_t stack = carries_; stack < outputs.size(); ++stack) {
      const int64_t bytes = graph.types[graph.outputs[stack]].bytes();
      device.copy(outputs[stack].get() + position * bytes, produced[stack].get(), bytes);
      produced[stack].reset();
    }
  }
  std::move(produced.begin(), produced.begin() + carries_, outputs.begin());
}

PrimitivePtr Loop::with_fixed(const std::vector<FixedPtr>& operands) const {
  return std::make_shared<Loop>(trip_, carries_, sequences_,
                                reading_fixed(body_.graph(), split(operands).constants));
}

std::optional<HostPrimitive::Pruned> Loop::prune(const Flags& used) const {
  Flags outputs = trip_.length ? used : replacing(used, 0, true);
  Flags inputs;
  Graph graph;
  // A carry also stays if the next turn needs it.
  Flags before;
  do {
    before = outputs;
    graph = body_.graph();
    inputs = sweep_for(graph, outputs);
    for (size_t carry = 0; carry < carries_; ++carry) {
      outputs[carry] = outputs[carry] || inputs[carry];
      inputs[carry] = outputs[carry];
    }
  } while (outputs != before);
  if (!contains(inputs, false) && !contains(outputs, false)) {
    return std::nullopt;
  }
  graph.inputs = chosen(graph.inputs, inputs);
  const Parts<bool> kept = split(inputs);
  const auto node = std::make_shared<Loop>(
      trip_, std::count(kept.carries.begin(), kept.carries.end(), true),
      std::count(kept.sequences.begin(), kept.sequences.end(), true), std::move(graph));
  return Pruned{node, inputs, outputs};
}

}  // namespace graphrun
