#include "engine/transforms/batching.h"

#include "engine/primitives/maths.h"
#include "engine/primitives/random.h"

namespace graphrun {

std::vector<Batched> replay_batched(const Graph& graph, const Batch& batch,
                                    const std::vector<Batched>& inputs) {
  return walk(graph, inputs, [&](const Node& node, const std::vector<Batched>& operands) {
    const Builder::PlaceScope place(node.origin);
    if (contains(mapped_flags(operands), true)) {
      return node.primitive->batch(batch, operands);
    }
    return with_flags(Builder::current().emit(node.primitive, arrays_of(operands)),
                      Flags(node.outputs.size(), false));
  });
}

std::vector<Batched> map_slices(const Trace& trace, const Arrays& arguments) {
  Builder& builder = Builder::current();
  const Batch batch{arguments[0].shape()[0]};
  std::vector<Batched> inputs = with_flags(arguments, Flags(arguments.size(), true));
  const Arrays implicit = builder.implicit_operands(trace);
  for (size_t index = 0; index < implicit.size(); ++index) {
    const Slot* slot = std::get_if<Slot>(&trace.implicit[index]);
    const bool is_stream = slot != nullptr && *slot == kRandomStream;
    inputs.push_back(
        {is_stream ? split_stream(implicit[index], batch.size) : implicit[index], is_stream});
  }
  const std::vector<Batched> outputs = replay_batched(trace.graph, batch, inputs);
  for (size_t index = 0; index < trace.written.size(); ++index) {
    const Batched& count = outputs[trace.result_count() + index];
    const Slot slot = trace.written[index];
    // Where the slices have counted differently, all go on from the furthest.
    builder.write_slot(slot, count.is_mapped ? apply(Op::Max, builder.read_slot(slot),
                                                     reduce_all(Op::Max, count.array))
                                             : count.array);
  }
  return part(outputs, 0, trace.result_count());
}

}  // namespace graphrun
