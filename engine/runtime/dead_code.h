#pragma once

#include "engine/graph/graph.h"

namespace graphrun {

// Removes what no output or effect needs, including results and carries of branches and loops.
Graph remove_dead_code(Graph graph);

// The node without the outputs that are not used, and the inputs only they need, if it can be so.
Node pruned_node(Node node, const Flags& used_outputs);

// Keeps only the used outputs, and what they and the effects need. Returns which inputs those are.
Flags sweep_for(Graph& graph, const Flags& used_outputs);

}  // namespace graphrun
