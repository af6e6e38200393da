// Other values for a file's initialisers. They are put in before the graph is lowered, since rules
// and rewrites go by the values of small ones.
#pragma once

#include "format/import/onnx/messages.h"
#include "format/model/model.h"

namespace graphrun::onnx {

// Those of the graph and its subgraphs that are not among the model's parameters.
NamedTensors built_in_initializers(const Graph& graph, const Model& model);

// Nothing if the graph would stay as it is. Of the weights, only those for `built_in` count.
std::optional<Graph> with_replacements(const Graph& graph, const NamedTensors& built_in,
                                       const Replacements& replacements);

}  // namespace graphrun::onnx
