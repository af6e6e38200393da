// vmap: a graph for one slice, emitted again with each primitive's batching rule.
#pragma once

#include "engine/primitives/batch.h"
#include "engine/trace/builder.h"

namespace graphrun {

std::vector<Batched> replay_batched(const Graph& graph, const Batch& batch,
                                    const std::vector<Batched>& inputs);

// Applies a traced function to each slice of `arguments`, along their first axis. Each slice has
// a random stream of its own; the trace must write no parameter.
std::vector<Batched> map_slices(const Trace& trace, const Arrays& arguments);

}  // namespace graphrun
