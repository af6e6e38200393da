// Memory planning. Values are immutable, but one may take over the memory of another that is
// read for the last time, which is what makes updates in place cheap.
#include "engine/graph/sources.h"
#include "engine/passes/pipeline.h"
#include "engine/plans/arena.h"
#include "engine/plans/plan.h"
#include "engine/primitives/fixed.h"
#include "engine/primitives/kernel_node.h"
#include "engine/primitives/views.h"
#include "engine/runtime/runtime.h"
#include "kernels/support/lists.h"

namespace graphrun {
namespace {

Program copy_of(const TensorType& type) {
  const Layout flat{0, {1}};
  return {{{type.count(), false}}, {{type.dtype(), step::Load{0, flat}}}, {{1, flat, 0}}};
}

// Whether each point of the program loads from `buffer` just the element that it stores to.
bool moves_in_step(const Program& program, const Store& store, int buffer) {
  for (size_t axis = 0; axis < program.axes.size(); ++axis) {
    if (store.layout.strides[axis] == 0 && program.axes[axis].size > 1) {
      return false;
    }
  }
  return std::ranges::all_of(program.steps, [&](const Step& step) {
    const auto* load = std::get_if<step::Load>(&step.action);
    return load == nullptr || load->buffer != buffer ||
           (!load->index && load->layout == store.layout &&
            size_of(step.dtype) == size_of(program.steps[store.value].dtype));
  });
}

bool checks_indices(const Kernel& kernel) {
  const Program* program = program_in(kernel);
  return program != nullptr && std::ranges::any_of(program->steps, [](const Step& step) {
           return std::holds_alternative<step::CheckIndex>(step.action);
         });
}

}  // namespace

class Planner {
 public:
  Planner(const Graph& graph, Runtime& runtime)
      : graph_(graph),
        runtime_(runtime),
        end_(static_cast<int>(graph.nodes.size())),
        roots_(counting(0, static_cast<int>(graph.types.size()))),
        needs_(graph.types.size()),
        homes_(graph.types.size()),
        actions_(graph.nodes.size()) {}

  Plan plan() {
    find_lifetimes();
    for (ValueId input : graph_.inputs) {
      create_shared(input);
    }
    for (int position = 0; position < end_; ++position) {
      choose_storage(position);
    }
    lay_out();
    return std::move(plan_);
  }

 private:
  // Memory that one value, or a chain of them, lives in.
  struct Storage {
    int64_t bytes = 0;
    int last_use = -1;
    // It is seen outside the kernels, and so needs a buffer of its own.
    bool escapes = false;
    // Others may hold it too, which only shows at run time.
    bool is_shared = false;
    std::optional<int> donor;
    bool needs_contents = false;
  };

  // What a node does, once the storages are chosen.
  struct Action {
    std::vector<std::pair<Kernel, std::vector<int>>> launches;
    std::vector<int> created;
  };

  void find_lifetimes() {
    const auto use = [&](ValueId value, int position, bool escapes) {
      Storage& need = needs_[roots_[value]];
      need.last_use = position;
      need.escapes = need.escapes || escapes;
    };
    for (int position = 0; position < end_; ++position) {
      const Node& node = graph_.nodes[position];
      if (node.as<Reshape>() != nullptr) {
        roots_[node.outputs[0]] = roots_[node.inputs[0]];
        continue;
      }
      for (ValueId input : node.inputs) {
        use(input, position, node.as<KernelNode>() == nullptr);
      }
      for (ValueId output : node.outputs) {
        use(output, position, false);
      }
    }
    for (ValueId output : graph_.outputs) {
      use(output, end_, true);
    }
  }

  int home(ValueId value) const { return homes_[roots_[value]]; }

  int create(ValueId value) {
    homes_[value] = static_cast<int>(storages_.size());
    storages_.push_back(needs_[value]);
    storages_.back().bytes = graph_.types[value].bytes();
    return homes_[value];
  }

  void create_shared(ValueId value) {
    create(value);
    storages_.back().escapes = true;
    storages_.back().is_shared = true;
  }

  // Whether nothing reads an input's memory after this node, nor through another operand of it.
  bool is_spent(const Node& node, int position, ValueId input) const {
    const auto shares_home = [&](ValueId other) { return home(other) == home(input); };
    return needs_[roots_[input]].last_use == position &&
           std::ranges::count_if(node.inputs, shares_home) == 1;
  }

  void take_over(ValueId output, ValueId input, bool needs_contents, Action& action) {
    const int old = home(input);
    if (storages_[old].is_shared) {
      action.created.push_back(create(output));
      storages_.back().escapes = true;
      storages_.back().donor = old;
      storages_.back().needs_contents = needs_contents;
      return;
    }
    homes_[output] = old;
    storages_[old].last_use = needs_[output].last_use;
    storages_[old].escapes = storages_[old].escapes || needs_[output].escapes;
  }

  void choose_storage(int position) {
    const Node& node = graph_.nodes[position];
    if (node.as<KernelNode>() != nullptr) {
      choose_for_kernel(node, position, actions_[position]);
    } else if (node.as<Blank>() != nullptr) {
      actions_[position].created.push_back(create(node.outputs[0]));
    } else if (node.as<Reshape>() == nullptr) {
      for (ValueId input : node.inputs) {
        storages_[home(input)].is_shared = true;
      }
      for (ValueId output : node.outputs) {
        create_shared(output);
      }
    }
  }

  void choose_for_kernel(const Node& node, int position, Action& action) {
    const KernelNode& primitive = *node.as<KernelNode>();
    Kernel kernel = primitive.kernel();
    const ValueIds loaded =
        part(node.inputs, 0, node.inputs.size() - (primitive.updates_last_input() ? 1 : 0));
    std::vector<int> buffers = each(loaded, [&](ValueId input) { return home(input); });
    Flags is_free = each(loaded, [&](ValueId input) { return is_spent(node, position, input); });
    Program* program = program_in(kernel);
    if (epilogue_of(kernel) != nullptr) {
      // The product goes on reading its operands while its epilogue stores.
      std::fill_n(is_free.begin(), kProductBuffer, false);
    }
    for (size_t index = 0; index < node.outputs.size(); ++index) {
      const ValueId output = node.outputs[index];
      if (index == 0 && primitive.updates_last_input()) {
        start_from_last_input(node, position, action);
      } else if (program == nullptr || !reuse_input(*program, index, node, is_free, action)) {
        action.created.push_back(create(output));
      }
      buffers.push_back(home(output));
    }
    action.launches.emplace_back(std::move(kernel), std::move(buffers));
  }

  void start_from_last_input(const Node& node, int position, Action& action) {
    const ValueId base = node.inputs.back();
    const ValueId output = node.outputs[0];
    if (is_spent(node, position, base)) {
      take_over(output, base, true, action);
      return;
    }
    action.created.push_back(create(output));
    action.launches.emplace_back(copy_of(graph_.types[base]),
                                 std::vector{home(base), home(output)});
  }

  bool reuse_input(Program& program, size_t index, const Node& node, Flags& is_free,
                   Action& action) {
    const ValueId output = node.outputs[index];
    Store& store = program.stores[index];
    std::optional<int> best;
    for (int buffer = 0; buffer < std::ssize(is_free); ++buffer) {
      const Storage& old = storages_[home(node.inputs[buffer])];
      // A temporary is better off in the arena than in a buffer that may not be free after all.
      // What escapes is better off in such a buffer, as it may be the parameter that it replaces.
      if (is_free[buffer] && old.bytes == graph_.types[output].bytes() &&
          (!old.is_shared || needs_[output].escapes) && moves_in_step(program, store, buffer) &&
          (!best || (old.is_shared && !storages_[home(node.inputs[*best])].is_shared))) {
        best = buffer;
      }
    }
    if (best) {
      is_free[*best] = false;
      store.may_overwrite = best;
      take_over(output, node.inputs[*best], false, action);
    }
    return best.has_value();
  }

  std::vector<Register> registers_of(const ValueIds& values) const {
    return each(values, [&](ValueId value) { return places_[home(value)].holder; });
  }

  void lay_out() {
    Register registers = kArena + 1;
    std::vector<std::vector<int>> ending(end_ + 1);
    for (const Storage& storage : storages_) {
      ending[std::max(storage.last_use, 0)].push_back(static_cast<int>(places_.size()));
      places_.push_back({storage.escapes ? registers++ : kArena});
    }
    plan_.registers_.resize(registers);
    plan_.inputs_ = registers_of(graph_.inputs);
    plan_.outputs_ = registers_of(graph_.outputs);
    plan_.phases_.emplace_back();
    for (int position = 0; position < end_; ++position) {
      add_launches(actions_[position], graph_.nodes[position].origin);
      add_ending(graph_.nodes[position], ending[position]);
      add_other(graph_.nodes[position]);
    }
    plan_.arena_bytes_ = arena_.size();
    for (Plan::Phase& phase : plan_.phases_) {
      phase.addresses.resize(phase.places.size());
      void* const* next = phase.addresses.data();
      for (Launch& launch : phase.launches) {
        launch.buffers = {next, operand_counts_.front()};
        next += launch.buffers.size();
        operand_counts_.pop_front();
      }
    }
  }

  void add_launches(const Action& action, const OriginPtr& origin) {
    Plan::Phase& phase = plan_.phases_.back();
    for (int created : action.created) {
      const Storage& storage = storages_[created];
      if (!storage.escapes) {
        places_[created].offset = arena_.take(storage.bytes);
        continue;
      }
      const auto donor =
          storage.donor ? std::optional(places_[*storage.donor].holder) : std::nullopt;
      phase.acquires.push_back(
          {places_[created].holder, storage.bytes, donor, storage.needs_contents});
    }
    for (const auto& [kernel, buffers] : action.launches) {
      plan_.kernels_.push_back(runtime_.prepare(kernel));
      phase.launches.push_back({plan_.kernels_.back().get()});
      phase.checks_indices = phase.checks_indices || checks_indices(kernel);
      if (runtime_.observers().on_launch) {
        phase.descriptions.emplace_back(kernel, origin);
      }
      operand_counts_.push_back(buffers.size());
      for (int buffer : buffers) {
        phase.places.push_back(places_[buffer]);
      }
    }
  }

  void add_ending(const Node& node, const std::vector<int>& ending) {
    Plan::Phase& phase = plan_.phases_.back();
    const bool is_kernel = node.as<KernelNode>() != nullptr;
    // A host step's results are the newest storages so far.
    const int first_result = is_kernel || node.outputs.empty() || node.as<Reshape>() != nullptr
                                 ? INT32_MAX
                                 : home(node.outputs[0]);
    for (int ended : ending) {
      if (!storages_[ended].escapes) {
        arena_.give_back(places_[ended].offset, storages_[ended].bytes);
      } else {
        (ended >= first_result ? phase.unused_results : phase.released)
            .push_back(places_[ended].holder);
      }
    }
  }

  void add_other(const Node& node) {
    if (const auto* constant = node.as<Constant>()) {
      plan_.constants_.emplace_back(registers_of(node.outputs)[0],
                                    runtime_.device().upload(constant->value()));
    } else if (auto fixed = std::dynamic_pointer_cast<const Fixed>(node.primitive)) {
      fixed->prepare(runtime_);
      plan_.fixed_values_.emplace_back(registers_of(node.outputs)[0], std::move(fixed));
    } else if (auto host = std::dynamic_pointer_cast<const HostPrimitive>(node.primitive)) {
      host->prepare(runtime_);
      plan_.phases_.back().host = {std::move(host), node.origin, registers_of(node.inputs),
                                   registers_of(node.outputs)};
      plan_.phases_.emplace_back();
    }
  }

  const Graph& graph_;
  Runtime& runtime_;
  int end_;
  // By value. A reshape shares the memory of its root.
  ValueIds roots_;
  std::vector<Storage> needs_;
  std::vector<int> homes_;

  std::vector<Storage> storages_;
  std::vector<Plan::Place> places_;
  std::vector<Action> actions_;
  std::deque<size_t> operand_counts_;
  ArenaLayout arena_;
  Plan plan_;
};

std::shared_ptr<const Runnable> compile_plan(const Graph& graph, Runtime& runtime,
                                             bool is_operator) {
  const Graph kernels = run_passes(graph, runtime, is_operator);
  return std::make_shared<const Plan>(Planner(kernels, runtime).plan());
}

}  // namespace graphrun
