// What lasts from step to step, as named tensors:
//   params.NAME, random.counter, queues.NAME.size (-1 once closed), queues.NAME.ELEMENT.MEMBER
#pragma once

#include "engine/binding/parameters.h"

namespace graphrun {

// Without `is_whole`, the parameters alone.
NamedTensors save_state(Builder& builder, const ParameterSet& parameters, bool is_whole);

// Throws for a tensor that is missing, has another type, or is left over.
void restore_state(Builder& builder, const ParameterSet& parameters, bool is_whole,
                   const NamedTensors& state);

}  // namespace graphrun
