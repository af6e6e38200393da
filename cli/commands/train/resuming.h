// Where a training run starts: afresh, or from the state that an earlier one left.
#pragma once

#include "cli/commands/train/options.h"
#include "engine/train/checkpoint.h"

namespace graphrun::cli {

// With --resume, the stored state, once it is held against the flags and the data; else epoch 0.
// Weights that the state holds take the place of their file in `loaded`.
Checkpoint starting_point(const TrainOptions& options, const TrainingPlan& plan,
                          LoadedModel& loaded, Ranks& ranks);

}  // namespace graphrun::cli
