// When each step of a program is computed, and which are kept for later.
#pragma once

#include <vector>

#include "kernels/cpu/fused/schedule.h"

namespace graphrun::cpu {

struct StepFacts {
  int stage = 0;         // the first in which it can be computed
  bool varies = false;   // along a row
  bool changes = false;  // from one repeat of a piece to the next
  // The first and last stages whose per-element pass needs it.
  int first_use = INT32_MAX;
  int last_use = -1;
  // Whether it stays in scratch memory once computed: per row, or per element if it varies.
  bool is_kept = false;
};

std::vector<StepFacts> find_step_facts(const Program& program, const Schedule& schedule);

int last_stage_of(const std::vector<StepFacts>& facts);

// Whether the layout moves along a row.
bool varies(const Layout& layout, const Schedule& schedule);

// Whether a tile is small enough to stay in the second-level cache through all stages.
bool fits_in_cache(const Schedule& schedule);

}  // namespace graphrun::cpu
