#pragma once

#include <string>

#include "engine/graph/graph.h"

namespace graphrun {

// A line for each node, with the place that it stems from; bodies are indented below their node.
std::string graph_text(const Graph& graph);

// Graphviz source.
std::string graph_dot(const Graph& graph);

}  // namespace graphrun
