#include "engine/primitives/call.h"

#include "engine/runtime/plan.h"
#include "engine/runtime/runtime.h"
#include "engine/transforms/batching.h"
#include "engine/transforms/tangents.h"
#include "engine/transforms/tape.h"

namespace graphrun {

Call::Call(std::string name, Kind kind, Graph graph)
    : HostPrimitive(graph.types_of(graph.inputs), graph.types_of(graph.outputs)),
      name_(std::move(name)),
      kind_(kind),
      body_(std::move(graph)) {}

std::vector<const Graph*> Call::bodies() const {
  return is_operator() ? std::vector<const Graph*>() : std::vector{&body_.graph()};
}

Call::Flagged Call::call_derived(const std::string& key, const Arrays& inputs,
                                 const std::function<Flagged(const Arrays&)>& rule) const {
  Builder& builder = Builder::current();
  if (!derived_.contains(key)) {
    const Builder::PlaceScope nowhere(Builder::Place{});
    Flags flags;
    Trace trace = builder.trace(types_of(inputs), [&](const Arrays& arguments) {
      Flagged result = rule(arguments);
      flags = result.flags;
      return result.arrays;
    });
    derived_[key] = {std::make_shared<Call>(name_, kind_, std::move(trace.graph)), flags};
  }
  const auto& [call, flags] = derived_.at(key);
  return {builder.emit(call, inputs), flags};
}

Tangents Call::jvp(const Application& at, const Tangents& tangents) const {
  const size_t count = at.inputs.size();
  const Flags given = presence(tangents);
  const Flagged result = call_derived(
      "jvp " + flags_text(given), joined(at.inputs, present(tangents)), [&](const Arrays& all) {
        const Tangents found =
            push_forward(body_.graph(), part(all, 0, count), spaced_out(part(all, count), given))
                .tangents;
        return Flagged{present(found), presence(found)};
      });
  return spaced_out(result.arrays, result.flags);
}

Tangents Call::vjp(const Application& at, const Tangents& cotangents, const Flags& wanted) const {
  const size_t count = at.inputs.size();
  const Flags given = presence(cotangents);
  const std::string key = str("vjp ", flags_text(given), " ", flags_text(wanted));
  const Flagged result =
      call_derived(key, joined(at.inputs, present(cotangents)), [&](const Arrays& all) {
        const Tangents found = pull_back(body_.graph(), part(all, 0, count),
                                         spaced_out(part(all, count), given), wanted);
        return Flagged{present(found), presence(found)};
      });
  return spaced_out(result.arrays, result.flags);
}

std::vector<Batched> Call::batch(const Batch& batch, const std::vector<Batched>& inputs) const {
  const Flags mapped = mapped_flags(inputs);
  const std::string key =
      str("vmap ", batch.size, " ",
          flags_text({batch.mask.has_value(), Builder::current().is_differentiating()}),
          flags_text(mapped));
  const Flagged result =
      call_derived(key, joined(arrays_of(inputs), present({batch.mask})), [&](const Arrays& all) {
        const Batch inner{batch.size, batch.mask ? std::optional(all.back()) : std::nullopt};
        const std::vector<Batched> outputs =
            replay_batched(body_.graph(), inner, with_flags(part(all, 0, mapped.size()), mapped));
        return Flagged{arrays_of(outputs), mapped_flags(outputs)};
      });
  return with_flags(result.arrays, result.flags);
}

Arrays Call::recompute(const Arrays& inputs) const {
  if (effect() == Effect::None) {
    return Primitive::recompute(inputs);
  }
  const auto rule = [&](const Arrays& all) {
    return Flagged{graphrun::recompute(body_.graph(), all)};
  };
  return call_derived("recompute", inputs, rule).arrays;
}

std::optional<HostPrimitive::Pruned> Call::prune(const Flags& used) const {
  if (is_operator() || !contains(used, false)) {
    return std::nullopt;
  }
  Graph graph = body_.graph();
  const Flags kept = sweep_for(graph, used);
  graph.inputs = chosen(graph.inputs, kept);
  return Pruned{std::make_shared<Call>(name_, kind_, std::move(graph)), kept, used};
}

void Call::prepare(Runtime& runtime) const {
  if (!is_operator() && !body_.is_compiled()) {
    ++runtime.stats().graphs_compiled;
  }
  body_.plan(runtime, is_operator());
}

void Call::run(Runtime& runtime, std::span<Buffer> inputs, std::span<Buffer> outputs) const {
  prepare(runtime);
  body_.run(runtime, inputs, outputs);
}

}  // namespace graphrun
