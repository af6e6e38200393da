#include "engine/passes/fused_group.h"

#include "engine/graph/sources.h"
#include "engine/primitives/assembly.h"
#include "engine/primitives/elementwise.h"
#include "engine/primitives/indexing.h"
#include "engine/primitives/reductions.h"
#include "engine/primitives/views.h"
#include "kernels/support/lists.h"

namespace graphrun {

bool FusedGroup::is_full() const {
  // Larger kernels gain nothing, and take a GPU's compiler too long.
  constexpr int kMostSteps = 128;
  constexpr size_t kMostUses = 1024;
  return computed_ >= kMostSteps || recipes_.size() >= kMostUses;
}

std::optional<FusedGroup::Needs> FusedGroup::absorb(const Use& use) {
  const Node& node = graph_.nodes[facts_[use.value].producer];
  const std::optional<Recipe> recipe = recipe_for(node, use.layout);
  if (!recipe) {
    return std::nullopt;
  }
  recipes_[use] = *recipe;
  const bool is_free =
      node.inputs.empty() || dynamic_cast<const View*>(node.primitive.get()) != nullptr;
  computed_ += is_free ? 0 : 1;
  return Needs{recipe->operands,
               node.as<Gather>() != nullptr ? std::optional(recipe->table.value) : std::nullopt};
}

std::optional<FusedGroup::Recipe> FusedGroup::recipe_for(const Node& node, Grid::LayoutId layout) {
  if (node.as<Reduce>() != nullptr) {
    return reduction_recipe(node, layout);
  }
  if (node.as<Gather>() != nullptr) {
    return gather_recipe(node, layout);
  }
  if (const auto* view = dynamic_cast<const View*>(node.primitive.get());
      view != nullptr && node.as<Reshape>() == nullptr) {
    const auto inner = grid_.through(layout, {graph_.types[node.outputs[0]].shape(),
                                              view->layout(graph_.types[node.inputs[0]].shape())});
    if (!inner) {
      return std::nullopt;
    }
    layout = *inner;
  }
  return Recipe{&node, each(node.inputs, [&](ValueId input) { return Use{input, layout}; })};
}

std::optional<FusedGroup::Recipe> FusedGroup::reduction_recipe(const Node& node,
                                                               Grid::LayoutId layout) {
  const TensorType& result = graph_.types[node.outputs[0]];
  const Shape& shape = graph_.types[node.inputs[0]].shape();
  const Shape strides = contiguous_strides(shape);
  const Axes& axes = node.as<Reduce>()->axes();
  const StridedView row{each(axes, [&](int axis) { return shape[axis]; }),
                        {0, each(axes, [&](int axis) { return strides[axis]; })}};
  if (!grid_.covers(layout, result.count()) ||
      !grid_.can_reduce(layout, element_count(row.sizes))) {
    return std::nullopt;
  }
  // A failure must leave no axes marked.
  Grid grid = grid_;
  const auto start = grid.through(layout, {result.shape(), {0, strides}});
  const auto within =
      start ? grid.through(grid.start_reducing(layout, row.sizes), row) : std::nullopt;
  if (!within) {
    return std::nullopt;
  }
  grid_ = std::move(grid);
  return Recipe{&node, {{node.inputs[0], grid_.sum(*start, *within)}}};
}

std::optional<FusedGroup::Recipe> FusedGroup::gather_recipe(const Node& node,
                                                            Grid::LayoutId layout) {
  Backing table = backing_of(graph_, facts_, node.inputs[1], joins_);
  const int64_t stride = std::exchange(table.layout.strides[node.as<Gather>()->axis()], 0);
  const auto origins = grid_.through(layout, {graph_.types[node.outputs[0]].shape(), table.layout});
  if (!origins) {
    return std::nullopt;
  }
  return Recipe{&node, {{node.inputs[0], layout}}, {table.base, *origins}, stride};
}

void FusedGroup::store_into_window(const Node& embed) {
  const Window& window = embed.as<Embed>()->window();
  const Layout place = Slice(window).layout(graph_.types[embed.outputs[0]].shape());
  stores_.push_back({{embed.inputs[0], Grid::kIdentity},
                     *grid_.through(Grid::kIdentity, {window.sizes, place}),
                     embed.outputs[0]});
  updated_ = embed.inputs[1];
}

class FusedGroup::ProgramWriter {
 public:
  ProgramWriter(const FusedGroup& group, std::vector<IndexCheck>& checks)
      : group_(group), checks_(checks), program_{group.grid_.axes()} {}

  PlannedKernel write() {
    // Earlier results come first, since later ones tend to need them.
    std::vector<StepId> values(group_.stores_.size());
    for (size_t index = values.size(); index-- > 0;) {
      values[index] = step_for(group_.stores_[index].source);
    }
    ValueIds outputs;
    for (const Output& output : group_.stores_) {
      const auto buffer = static_cast<int>(inputs_.size() + outputs.size());
      program_.stores.push_back({buffer, layout(output.destination), values[outputs.size()]});
      outputs.push_back(output.value);
    }
    if (group_.updated_) {
      inputs_.push_back(*group_.updated_);
    }
    return {std::move(program_), inputs_, outputs, group_.updated_.has_value()};
  }

 private:
  const Layout& layout(Grid::LayoutId id) const { return group_.grid_.layout(id); }

  int buffer_for(ValueId value) {
    if (!contains(inputs_, value)) {
      inputs_.push_back(value);
    }
    return static_cast<int>(std::ranges::find(inputs_, value) - inputs_.begin());
  }

  StepId step_for(const Use& use) {
    if (!steps_.contains(use)) {
      const StepId id = write_step(use, group_.recipes_.at(use));
      steps_[use] = id;
    }
    return steps_.at(use);
  }

  StepId write_step(const Use& use, const Recipe& recipe) {
    const auto add = [&](auto action) {
      program_.steps.push_back({group_.graph_.types[use.value].dtype(), std::move(action)});
      return static_cast<StepId>(program_.steps.size()) - 1;
    };
    if (recipe.node == nullptr) {
      return add(step::Load{buffer_for(use.value), layout(use.layout)});
    }
    const Node& node = *recipe.node;
    const auto operands =
        each(recipe.operands, [&](const Use& operand) { return step_for(operand); });
    if (const auto* elementwise = node.as<Elementwise>()) {
      return add(step::Apply{elementwise->op(), operands});
    }
    if (const auto* constant = node.as<Constant>()) {
      return add(step::Constant{constant->value().at(0)});
    }
    if (const auto* reduce = node.as<Reduce>()) {
      return add(step::Reduce{reduce->op(), operands[0]});
    }
    if (const auto* check = node.as<CheckIndex>()) {
      checks_.push_back({node.origin, check->is_shifted()});
      return add(
          step::CheckIndex{operands[0], check->size(), static_cast<int>(checks_.size()) - 1});
    }
    if (node.as<Gather>() != nullptr) {
      return add(step::Load{buffer_for(recipe.table.value), layout(recipe.table.layout),
                            operands[0], recipe.index_stride});
    }
    return node.as<Iota>() != nullptr ? add(step::Iota{layout(use.layout)}) : operands[0];
  }

  const FusedGroup& group_;
  std::vector<IndexCheck>& checks_;
  Program program_;
  ValueIds inputs_;
  std::map<Use, StepId> steps_;
};

PlannedKernel FusedGroup::finish(std::vector<IndexCheck>& checks) const {
  return ProgramWriter(*this, checks).write();
}

}  // namespace graphrun
