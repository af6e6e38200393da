// The signals and limits of the process.
#pragma once

#include <chrono>

namespace graphrun::cli {

// Ctrl-C and a closed pipe become exit codes, and no signal leaves a half-written file.
void handle_signals();

// The interpreter recurses as deep as a model's calls do.
void enlarge_stack();

// A session checks its deadline only between pieces of work. This ends the process soon after,
// even in the middle of one long kernel or a read that blocks.
void end_process_after(std::chrono::steady_clock::duration timeout);

}  // namespace graphrun::cli
