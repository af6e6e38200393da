#include "engine/passes/fusion_facts.h"

#include "engine/primitives/assembly.h"
#include "engine/primitives/elementwise.h"
#include "engine/primitives/indexing.h"
#include "engine/primitives/reductions.h"
#include "engine/primitives/views.h"
#include "engine/runtime/host.h"
#include "kernels/support/lists.h"

namespace graphrun {
namespace {

constexpr int64_t kMostCheapSteps = 8;

// What it takes to compute a value from those that are likely to be in memory.
struct Effort {
  int64_t steps = 0;
  double bytes = 0;
};

void find_deadlines(const Graph& graph, std::vector<FusionFacts>& facts) {
  ValueIds roots = counting(0, static_cast<int>(facts.size()));
  for (const Node& node : graph.nodes) {
    if (node.as<Reshape>() != nullptr) {
      roots[node.outputs[0]] = roots[node.inputs[0]];
    }
  }
  std::vector<int> changed_at(facts.size(), INT32_MAX);
  for (auto position = static_cast<int>(graph.nodes.size()); position-- > 0;) {
    const Node& node = graph.nodes[position];
    if (node.as<Embed>() != nullptr || node.as<ScatterInto>() != nullptr) {
      changed_at[roots[node.inputs.back()]] = position;
    } else if (!node.primitive->bodies().empty()) {
      for (ValueId input : node.inputs) {
        changed_at[roots[input]] = position;
      }
    } else if (node.outputs.size() == 1 && node.as<Reshape>() == nullptr) {
      int& deadline = facts[node.outputs[0]].deadline;
      for (ValueId input : node.inputs) {
        deadline = std::min(deadline, changed_at[roots[input]]);
      }
    }
  }
}

}  // namespace

std::vector<FusionFacts> find_fusion_facts(const Graph& graph) {
  const std::vector<int> readers = count_readers(graph);
  const auto loading = [](const TensorType& type) {
    return Effort{0, static_cast<double>(type.bytes())};
  };
  std::vector<Effort> efforts = each(graph.types, loading);
  std::vector<FusionFacts> facts(graph.types.size());
  for (int position = 0; position < std::ssize(graph.nodes); ++position) {
    const Node& node = graph.nodes[position];
    for (ValueId output : node.outputs) {
      facts[output].producer = position;
    }
    const auto* elementwise = node.as<Elementwise>();
    if (node.inputs.empty() || node.outputs.size() != 1) {
      continue;
    }
    const ValueId first = node.inputs[0];
    const ValueId output = node.outputs[0];
    FusionFacts& own = facts[output];
    if (node.as<Reduce>() != nullptr) {
      own.reduced_count = graph.types[first].count() / graph.types[output].count();
    } else if (node.as<Broadcast>() != nullptr) {
      efforts[output] = loading(graph.types[first]);
    } else if (node.as<Reshape>() != nullptr || node.as<Transpose>() != nullptr) {
      efforts[output] = efforts[first];
      own.reduced_count = facts[first].reduced_count;
    } else if (elementwise != nullptr || node.as<CheckIndex>() != nullptr) {
      Effort effort{elementwise != nullptr && is_costly(elementwise->op()) ? kMostCheapSteps + 1
                                                                           : 1};
      for (size_t index = 0; index < node.inputs.size(); ++index) {
        const ValueId input = node.inputs[index];
        if (index == 0 || input != node.inputs[index - 1]) {
          effort.steps += efforts[input].steps;
          effort.bytes += efforts[input].bytes;
        }
        own.reduced_count = std::max(own.reduced_count, facts[input].reduced_count);
      }
      // The slack is for broadcast operands, such as a bias.
      own.is_cheap = effort.steps <= kMostCheapSteps && own.reduced_count == 0 &&
                     effort.bytes <= 1.25 * efforts[output].bytes + 64;
      if (own.is_cheap || readers[output] == 1) {
        efforts[output] = effort;
      }
    }
  }
  find_deadlines(graph, facts);
  return facts;
}

Backing backing_of(const Graph& graph, const std::vector<FusionFacts>& facts, ValueId value,
                   bool looks_through_views) {
  Grid grid(graph.types[value].shape(), false);
  Grid::LayoutId layout = Grid::kIdentity;
  // A limit keeps the time linear, however long a chain of views is.
  for (int left = looks_through_views ? 16 : 0; left > 0 && facts[value].producer >= 0; --left) {
    const Node& node = graph.nodes[facts[value].producer];
    const auto* view = dynamic_cast<const View*>(node.primitive.get());
    if (view == nullptr) {
      break;
    }
    const auto next = grid.through(
        layout, {graph.types[value].shape(), view->layout(graph.types[node.inputs[0]].shape())});
    if (!next) {
      break;
    }
    layout = *next;
    value = node.inputs[0];
  }
  return {value, grid.layout(layout)};
}

}  // namespace graphrun
