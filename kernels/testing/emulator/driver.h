// What the two halves of the emulated driver share.
#pragma once

#include "kernels/testing/emulator/calls.h"

namespace graphrun::cuda::emulator {

// The body of a driver call that needs a current context.
CUresult in_context(const std::function<void()>& body);

// The same, for one that is forbidden while a graph is being captured.
CUresult outside_capture(const std::function<void()>& body);

}  // namespace graphrun::cuda::emulator
