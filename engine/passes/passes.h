// The passes, in the order that they run. Each takes a graph and gives one that means the same.
#pragma once

#include "engine/graph/graph.h"

namespace graphrun {

// Inlines calls, and removes what devices do not know: empty tensors, StopGradient and Concat.
Graph flatten(const Graph& graph, bool inlines_operators);

// Folds constants, applies identities that hold for every input, and shares common subexpressions.
Graph simplify(const Graph& graph);

// Removes what no output or effect needs, including results and carries of branches and loops.
Graph remove_dead_code(Graph graph);

// The node without the outputs that are not used, and the inputs only they need, if it can be so.
Node pruned_node(Node node, const Flags& used_outputs);

// Keeps only the used outputs, and what they and the effects need. Returns which inputs those are.
Flags sweep_for(Graph& graph, const Flags& used_outputs);

// What the tag of a step::CheckIndex stands for.
struct IndexCheck {
  OriginPtr origin;
  bool is_shifted = false;
};

// Groups primitives into kernels, or, if not `joins`, makes one of each. What remains is
// KernelNode, Reshape, Constant, Blank and the host's primitives.
Graph fuse(const Graph& graph, bool joins, std::vector<IndexCheck>& checks);

}  // namespace graphrun
