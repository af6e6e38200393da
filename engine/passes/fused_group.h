// One program in the making. It grows from its results back toward its inputs.
#pragma once

#include <map>
#include <utility>

#include "engine/passes/fusion_facts.h"
#include "engine/passes/passes.h"
#include "kernels/device/kernel.h"

namespace graphrun {

// A value, as the points of a group's grid see it.
struct Use {
  ValueId value;
  Grid::LayoutId layout;

  bool operator<(const Use& other) const {
    return std::pair(value, layout) < std::pair(other.value, other.layout);
  }
};

// A kernel over values of the graph that is being fused.
struct PlannedKernel {
  Kernel kernel;
  ValueIds inputs;
  ValueIds outputs;
  bool updates_last_input = false;
};

class FusedGroup {
 public:
  // It will run where the node at `position` stands, on a grid of this shape.
  FusedGroup(const Graph& graph, const std::vector<FusionFacts>& facts, int position,
             const Shape& shape, bool joins)
      : graph_(graph), facts_(facts), position_(position), joins_(joins), grid_(shape) {}

  int position() const { return position_; }
  const Grid& grid() const { return grid_; }
  bool is_full() const;

  struct Needs {
    std::vector<Use> uses;
    // A table that is read at computed places, and so must be in memory.
    std::optional<ValueId> table;
  };

  // Has the group compute a value rather than load it, if the grid allows.
  std::optional<Needs> absorb(const Use& use);
  // Notes that the group reads a value in this way; true the first time.
  bool add_use(const Use& use) { return recipes_.try_emplace(use).second; }

  void store(const Use& use) { stores_.push_back({use, use.layout, use.value}); }
  // Makes it the kernel of an Embed node.
  void store_into_window(const Node& embed);

  PlannedKernel finish(std::vector<IndexCheck>& checks) const;

 private:
  struct Recipe {
    const Node* node = nullptr;  // none: the value is loaded
    std::vector<Use> operands;
    // For a gather: the table, and its stride along the indexed axis.
    Use table{};
    int64_t index_stride = 0;
  };

  struct Output {
    Use source;
    Grid::LayoutId destination;
    ValueId value;
  };

  class ProgramWriter;

  std::optional<Recipe> recipe_for(const Node& node, Grid::LayoutId layout);
  std::optional<Recipe> reduction_recipe(const Node& node, Grid::LayoutId layout);
  std::optional<Recipe> gather_recipe(const Node& node, Grid::LayoutId layout);

  const Graph& graph_;
  const std::vector<FusionFacts>& facts_;
  int position_;
  bool joins_;
  Grid grid_;
  std::map<Use, Recipe> recipes_;
  int computed_ = 0;
  std::vector<Output> stores_;
  std::optional<ValueId> updated_;
};

}  // namespace graphrun
