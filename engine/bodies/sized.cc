#include "engine/bodies/sized.h"

#include <bit>

#include "engine/primitives/maths.h"
#include "engine/primitives/tangents.h"
#include "engine/runtime/runtime.h"
#include "engine/transforms/batching.h"
#include "engine/transforms/tape.h"

namespace graphrun {
namespace {

constexpr int64_t kLeastRoom = 2;

// Powers of two while a spare turn costs less than compiling; then four sizes for each doubling.
int64_t room_for(int64_t need) {
  constexpr int64_t kLargestRoughRoom = 1024;
  const auto power =
      static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(std::max(need, kLeastRoom))));
  return power <= kLargestRoughRoom ? power : round_up(need, power / 8);
}

Graph graph_of(const Sized::Function& function, const Types& operands, int64_t room) {
  // The graph may be differentiated later, and has to be made ready for that.
  Tape idle;
  const auto with_room = [&](const Arrays& arguments) { return function(room, arguments); };
  return Builder::current().trace(operands, with_room).graph;
}

}  // namespace

Sized::Sized(Function function, const Types& operands, Types results)
    : HostPrimitive(inserted(operands, 0, {DType::Int64, {}}), std::move(results)),
      function_(std::move(function)) {}

const Body& Sized::body_for(int64_t room) const {
  if (!bodies_.contains(room)) {
    bodies_.emplace(room, Body(graph_of(function_, part(operands(), 1), room)));
  }
  return bodies_.at(room);
}

Arrays Sized::derive(const Array& need, const Arrays& arguments,
                     const std::function<Arrays(const Graph&, const Arrays&)>& rule,
                     Types results) const {
  const auto derived = [function = function_, types = part(operands(), 1), rule](
                           int64_t room, const Arrays& all) {
    return rule(graph_of(function, types, room), all);
  };
  const auto node = std::make_shared<Sized>(derived, types_of(arguments), std::move(results));
  return Builder::current().emit(node, inserted(arguments, 0, need));
}

Tangents Sized::jvp(const Application& at, const Tangents& tangents) const {
  const Flags given = presence(part(tangents, 1));
  const auto rule = [given](const Graph& graph, const Arrays& all) {
    const Tangents seeds = spaced_out(part(all, given.size()), given);
    return or_zeros(push_forward(graph, part(all, 0, given.size()), seeds).tangents,
                    graph.types_of(graph.outputs));
  };
  const Arrays found =
      derive(at.inputs[0], joined(part(at.inputs, 1), present(tangents)), rule, results());
  return {found.begin(), found.end()};
}

Tangents Sized::vjp(const Application& at, const Tangents& cotangents, const Flags& wanted) const {
  const Flags given = presence(cotangents);
  const Flags sought = part(wanted, 1);
  const auto rule = [given, sought](const Graph& graph, const Arrays& all) {
    const Arrays inputs = part(all, 0, sought.size());
    const Tangents found =
        pull_back(graph, inputs, spaced_out(part(all, sought.size()), given), sought);
    return or_zeros(chosen(found, sought), chosen(types_of(inputs), sought));
  };
  const Arrays arguments = joined(part(at.inputs, 1), present(cotangents));
  return spaced_out(derive(at.inputs[0], arguments, rule, chosen(operands(), wanted)), wanted);
}

std::vector<Batched> Sized::batch(const Batch& batch, const std::vector<Batched>& inputs) const {
  const Flags mapped = mapped_flags(part(inputs, 1));
  const auto rule = [mapped, size = batch.size](const Graph& graph, const Arrays& all) {
    const Batch inner{size, all.size() > mapped.size() ? std::optional(all.back()) : std::nullopt};
    const auto outputs =
        replay_batched(graph, inner, with_flags(part(all, 0, mapped.size()), mapped));
    return spread_where(inner, outputs, Flags(outputs.size(), true));
  };
  const Types types = each(results(), [&](const TensorType& type) {
    return type.with_shape(inserted(type.shape(), 0, batch.size));
  });
  const Arrays arguments = joined(arrays_of(part(inputs, 1)), present({batch.mask}));
  return with_flags(derive(reduce_all(Op::Max, inputs[0].array), arguments, rule, types),
                    Flags(types.size(), true));
}

void Sized::prepare(Runtime& runtime) const {
  body_for(kLeastRoom).plan(runtime);
}

void Sized::run(Runtime& runtime, std::span<Buffer> inputs, std::span<Buffer> outputs) const {
  const int64_t room = room_for(runtime.read_number(operands()[0], inputs[0]));
  body_for(room).run(runtime, inputs.subspan(1), outputs);
}

}  // namespace graphrun
