#pragma once

#include <string>

#include "engine/graph/graph.h"

namespace graphrun {

// A line for each node, with the place that it stems from; bodies are indented below their node.
std::string graph_text(const Graph& graph);

// What a drawing calls the first inputs and outputs of a graph. The others are numbered.
struct GraphLabels {
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
};

// Graphviz source.
std::string graph_dot(const Graph& graph, const GraphLabels& labels);

}  // namespace graphrun
