// The passes, in the order that they run. Each takes a graph and gives one that means the same.
#pragma once

#include "engine/graph/graph.h"

namespace graphrun {

class Device;
class Runtime;

// Inlines calls, and removes what the device does not know: empty tensors, StopGradient, Concat,
// and perhaps Attend.
Graph flatten(const Graph& graph, bool inlines_operators, const Device& device);

// Gives convolutions their channels last, where the device prefers that, and keeps them so through
// the nodes in between.
Graph put_channels_last(Graph graph, const Device& device);

// Folds constants, applies identities that hold for every input, and shares common subexpressions.
Graph simplify(const Graph& graph);

// Makes Fixed nodes of the values that follow from other fixed ones, and are worth keeping.
Graph precompute(Graph graph, Runtime& runtime);

// Has the bodies of loops and branches read fixed operands for themselves.
Graph pass_fixed_values_on(Graph graph);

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

// Groups primitives into kernels, or, for the reference device, makes one of each. What remains is
// KernelNode, Reshape, Constant, Fixed, Blank and the host's primitives.
Graph fuse(const Graph& graph, const Device& device, std::vector<IndexCheck>& checks);

// Joins a product with the program that is its only reader, where the device prefers that.
Graph attach_epilogues(Graph graph, const Device& device);

// Has products take fixed operands in the device's own form.
Graph pack_weights(Graph graph, Runtime& runtime);

}  // namespace graphrun
