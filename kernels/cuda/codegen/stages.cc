#include "kernels/cuda/codegen/stages.h"

#include <algorithm>

namespace graphrun::cuda {
namespace {

bool moves_in_row(const Program& program, const Layout& layout) {
  for (size_t axis = 0; axis < program.axes.size(); ++axis) {
    if (program.axes[axis].is_reduced && layout.strides[axis] != 0) {
      return true;
    }
  }
  return false;
}

std::vector<bool> find_varying(const Program& program) {
  std::vector<bool> varies;
  for (const Step& step : program.steps) {
    const Layout* layout = layout_of(step);
    const bool moves = layout != nullptr && moves_in_row(program, *layout);
    const bool inherits =
        std::ranges::any_of(step.operands(), [&](StepId id) { return varies[id]; });
    varies.push_back(moves || (inherits && !is_reduction(step)));
  }
  return varies;
}

// The steps that a store or a check depends on.
std::vector<bool> find_read(const Program& program) {
  std::vector<bool> is_read(program.steps.size());
  for (const Store& store : program.stores) {
    is_read[store.value] = true;
  }
  for (size_t id = program.steps.size(); id-- > 0;) {
    const Step& step = program.steps[id];
    if (is_read[id] || std::holds_alternative<step::CheckIndex>(step.action)) {
      for (StepId operand : step.operands()) {
        is_read[operand] = true;
      }
    }
  }
  return is_read;
}

// Each reduction runs in the first pass after those of the reductions that it depends on.
std::vector<Work> reducing_passes(const Program& program, const std::vector<bool>& is_read) {
  std::vector<Work> passes;
  std::vector<size_t> passes_before(program.steps.size());
  for (StepId id = 0; id < program.steps.size(); ++id) {
    for (StepId operand : program.steps[id].operands()) {
      passes_before[id] = std::max(passes_before[id], passes_before[operand]);
    }
    if (is_read[id] && is_reduction(program.steps[id])) {
      const size_t pass = passes_before[id]++;
      passes.resize(std::max(passes.size(), pass + 1));
      passes[pass].reductions.push_back(id);
    }
  }
  return passes;
}

std::vector<StepIds> find_reused(const Program& program, const Stages& stages) {
  std::vector<StepIds> reused(stages.passes.size());
  std::vector<bool> known(program.steps.size());
  std::vector<size_t> first_pass(program.steps.size());
  for (size_t pass = 0; pass < stages.passes.size(); ++pass) {
    StepIds inputs = stages.passes[pass].roots(program);
    const StepIds fresh = needed_steps(program, inputs, known);
    for (StepId id : fresh) {
      if (!is_reduction(program.steps[id])) {
        std::ranges::copy(program.steps[id].operands(), std::back_inserter(inputs));
      }
    }
    for (StepId id : inputs) {
      StepIds& kept = reused[first_pass[id]];
      if (known[id] && stages.varies_in_row[id] && std::ranges::count(kept, id) == 0) {
        kept.push_back(id);
      }
    }
    for (StepId id : fresh) {
      known[id] = true;
      first_pass[id] = pass;
    }
  }
  return reused;
}

}  // namespace

StepIds Work::roots(const Program& program) const {
  StepIds ids = checks;
  for (StepId reduction : reductions) {
    ids.push_back(std::get<step::Reduce>(program.steps[reduction].action).operand);
  }
  for (const Store& store : stores) {
    ids.push_back(store.value);
  }
  return ids;
}

Stages stages_of(const Program& program) {
  const std::vector<bool> is_read = find_read(program);
  Stages stages;
  stages.varies_in_row = find_varying(program);
  stages.passes = reducing_passes(program, is_read);
  Work per_point;
  for (const Store& store : program.stores) {
    (moves_in_row(program, store.layout) ? per_point : stages.per_row).stores.push_back(store);
  }
  for (StepId id = 0; id < program.steps.size(); ++id) {
    if (!is_read[id] && std::holds_alternative<step::CheckIndex>(program.steps[id].action)) {
      (stages.varies_in_row[id] ? per_point : stages.per_row).checks.push_back(id);
    }
  }
  if (!per_point.is_empty()) {
    stages.passes.push_back(per_point);
  }
  stages.reused = find_reused(program, stages);
  return stages;
}

const Layout* layout_of(const Step& step) {
  if (const auto* load = std::get_if<step::Load>(&step.action)) {
    return &load->layout;
  }
  const auto* iota = std::get_if<step::Iota>(&step.action);
  return iota == nullptr ? nullptr : &iota->layout;
}

bool is_reduction(const Step& step) {
  return std::holds_alternative<step::Reduce>(step.action);
}

StepIds needed_steps(const Program& program, const StepIds& roots, const std::vector<bool>& known) {
  std::vector<bool> is_needed(program.steps.size());
  for (StepId root : roots) {
    is_needed[root] = true;
  }
  StepIds needed;
  for (auto id = static_cast<StepId>(program.steps.size()); id-- > 0;) {
    if (!is_needed[id] || known[id]) {
      continue;
    }
    needed.push_back(id);
    if (!is_reduction(program.steps[id])) {
      for (StepId operand : program.steps[id].operands()) {
        is_needed[operand] = true;
      }
    }
  }
  std::ranges::reverse(needed);
  return needed;
}

}  // namespace graphrun::cuda
