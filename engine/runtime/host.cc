#include "engine/runtime/host.h"

#include "engine/runtime/runtime.h"

namespace graphrun {

std::optional<HostPrimitive::Pruned> HostPrimitive::pruned(const Flags& used) const {
  if (!pruned_.contains(used)) {
    pruned_.emplace(used, prune(used));
  }
  return pruned_.at(used);
}

PrimitivePtr HostPrimitive::knowing(const std::vector<FixedPtr>& operands) const {
  if (!knowing_.contains(operands)) {
    knowing_.emplace(operands, with_fixed(operands));
  }
  return knowing_.at(operands) ? knowing_.at(operands) : shared_from_this();
}

Body::Body(Graph graph) : graph_(std::move(graph)), effect_(graph_.effect()) {
  for (const Node& node : graph_.nodes) {
    weight_ += node.primitive->weight();
  }
}

const Runnable& Body::plan(Runtime& runtime, bool is_operator) const {
  if (!plan_) {
    plan_ = runtime.options().compile(graph_, runtime, is_operator);
  }
  return *plan_;
}

void Body::run(Runtime& runtime, std::span<Buffer> inputs, std::span<Buffer> outputs) const {
  plan(runtime).run(runtime, inputs, outputs);
}

}  // namespace graphrun
