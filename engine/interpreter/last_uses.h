#pragma once

#include "format/model/model.h"

namespace graphrun {

// The same function, for an eager run: each variable lets go of its value once nothing can read it
// again. That frees its memory, and lets the last reader change it in place.
Function with_last_uses(Function function);

}  // namespace graphrun
