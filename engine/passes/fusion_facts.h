// What fusion knows of each value before it decides anything.
#pragma once

#include <vector>

#include "engine/graph/graph.h"
#include "engine/passes/grid.h"

namespace graphrun {

struct FusionFacts {
  int producer = -1;  // a position in the graph
  // Computing it again costs few steps, and reads no more memory than loading it would.
  bool is_cheap = false;
  // If it is worked out from the result of a reduction: how many elements that took in.
  int64_t reduced_count = 0;
  // Where a later node wants to change an operand of this one in place. Reading the operand from
  // there on would force a copy.
  int deadline = INT32_MAX;
};

std::vector<FusionFacts> find_fusion_facts(const Graph& graph);

// The memory behind a chain of views, and how the value lies in it.
struct Backing {
  ValueId base;
  Layout layout;
};

Backing backing_of(const Graph& graph, const std::vector<FusionFacts>& facts, ValueId value,
                   bool looks_through_views);

}  // namespace graphrun
