#pragma once

#include "engine/runtime/runtime.h"

namespace graphrun {

// From a recorded graph to one of kernels. Observers see it after each pass, unless it is one
// operator's own.
Graph run_passes(const Graph& recorded, Runtime& runtime, bool is_operator);

}  // namespace graphrun
