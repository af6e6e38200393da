// Cuts a program at its reductions, and compiles each part to a pass.
#pragma once

#include <vector>

#include "kernels/cpu/pass.h"

namespace graphrun::cpu {

// An array in scratch memory with one float64 or int64 for each row of the tile.
struct Totals {
  Op op;
  DType dtype;
  int64_t offset;
  // Across rows, recent terms gather here first, in their own lane type.
  DType lane;
  std::optional<int64_t> partials;
  // The op's identity in the two types, as bits.
  uint64_t start = 0;
  uint64_t partial_start = 0;
};

struct Stage {
  // Computes what is the same along each row, now that the earlier totals are known.
  Pass per_row;
  // Gathers this stage's totals or, in the last stage, stores.
  Pass per_element;
  std::vector<Totals> totals;
};

struct StagedProgram {
  Schedule schedule;
  std::vector<Stage> stages;
  Pass row_stores;
  Workspace workspace;
};

StagedProgram compile_stages(const Program& program, const Schedule& schedule);

}  // namespace graphrun::cpu
