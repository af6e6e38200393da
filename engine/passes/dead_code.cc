#include "engine/graph/lists.h"
#include "engine/passes/passes.h"
#include "engine/primitives/host.h"

namespace graphrun {
namespace {

struct Liveness {
  Flags is_needed;  // by value
  std::vector<Node> nodes;
};

Liveness find_live(const Graph& graph, const ValueIds& outputs) {
  Liveness live{Flags(graph.types.size())};
  const auto need = [&](const ValueIds& values) {
    for (ValueId value : values) {
      live.is_needed[value] = true;
    }
  };
  need(outputs);
  for (size_t position = graph.nodes.size(); position-- > 0;) {
    const Node& node = graph.nodes[position];
    const Flags used =
        each(node.outputs, [&](ValueId output) -> bool { return live.is_needed[output]; });
    if (!contains(used, true) && node.primitive->effect() == Effect::None) {
      continue;
    }
    const auto* host = dynamic_cast<const HostPrimitive*>(node.primitive.get());
    if (const auto pruned = host != nullptr ? host->pruned(used) : std::nullopt) {
      live.nodes.push_back({pruned->primitive, chosen(node.inputs, pruned->kept_inputs),
                            chosen(node.outputs, pruned->kept_outputs), node.origin});
    } else {
      live.nodes.push_back(node);
    }
    need(live.nodes.back().inputs);
  }
  std::ranges::reverse(live.nodes);
  return live;
}

}  // namespace

Graph remove_dead_code(const Graph& graph) {
  return {graph.types, graph.inputs, find_live(graph, graph.outputs).nodes, graph.outputs};
}

Flags needed_inputs(const Graph& graph, const Flags& used_outputs) {
  const Flags is_needed = find_live(graph, chosen(graph.outputs, used_outputs)).is_needed;
  return each(graph.inputs, [&](ValueId input) -> bool { return is_needed[input]; });
}

Graph narrowed(Graph graph, const Flags& kept_inputs, const Flags& kept_outputs) {
  graph.inputs = chosen(graph.inputs, kept_inputs);
  graph.outputs = chosen(graph.outputs, kept_outputs);
  return remove_dead_code(graph);
}

}  // namespace graphrun
