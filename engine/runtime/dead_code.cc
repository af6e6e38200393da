#include "engine/runtime/dead_code.h"
#include "engine/runtime/host.h"
#include "kernels/support/lists.h"

namespace graphrun {
namespace {

// Drops the dead nodes, and returns which values are needed.
Flags sweep(Graph& graph) {
  Flags is_needed(graph.types.size());
  const auto need = [&](const ValueIds& values) {
    for (ValueId value : values) {
      is_needed[value] = true;
    }
  };
  need(graph.outputs);
  for (size_t position = graph.nodes.size(); position-- > 0;) {
    Node& node = graph.nodes[position];
    const Flags used =
        each(node.outputs, [&](ValueId output) -> bool { return is_needed[output]; });
    if (!contains(used, true) && node.primitive->effect() == Effect::None) {
      node.primitive.reset();
      continue;
    }
    node = pruned_node(std::move(node), used);
    need(node.inputs);
  }
  std::erase_if(graph.nodes, [](const Node& node) { return !node.primitive; });
  return is_needed;
}

}  // namespace

Node pruned_node(Node node, const Flags& used_outputs) {
  const auto* host = dynamic_cast<const HostPrimitive*>(node.primitive.get());
  const auto pruned = host != nullptr ? host->pruned(used_outputs) : std::nullopt;
  if (!pruned) {
    return node;
  }
  return {pruned->primitive, chosen(node.inputs, pruned->kept_inputs),
          chosen(node.outputs, pruned->kept_outputs), node.origin};
}

Graph remove_dead_code(Graph graph) {
  sweep(graph);
  return graph;
}

Flags sweep_for(Graph& graph, const Flags& used_outputs) {
  graph.outputs = chosen(graph.outputs, used_outputs);
  const Flags is_needed = sweep(graph);
  return each(graph.inputs, [&](ValueId input) -> bool { return is_needed[input]; });
}

}  // namespace graphrun
