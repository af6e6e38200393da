#pragma once

#include "engine/passes/fused_group.h"

namespace graphrun {

// For the primitives that have a kernel description of their own. Those that take strides read
// through the views in front of them.
std::optional<PlannedKernel> whole_kernel(const Node& node, const Graph& graph,
                                          const std::vector<FusionFacts>& facts,
                                          const Device& device);

}  // namespace graphrun
