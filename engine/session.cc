#include "engine/session.h"

#include "engine/binding/inputs.h"
#include "engine/binding/names.h"
#include "engine/binding/parameters.h"
#include "engine/interpreter/tree.h"
#include "engine/runtime/runtime.h"

namespace graphrun {
namespace {

void name_leaves(const std::string& name, const Value& signature,
                 std::vector<Named<TensorType>>& leaves) {
  if (const auto* type = signature.as<TensorType>()) {
    leaves.push_back({name, *type});
    return;
  }
  for (size_t index = 0; index < signature.items()->size(); ++index) {
    name_leaves(str(name, ".", index), (*signature.items())[index], leaves);
  }
}

}  // namespace

struct Session::State {
  State(std::shared_ptr<const Model> given_model, std::shared_ptr<Device> device,
        SessionOptions given_options)
      : model(std::move(given_model)),
        options(std::move(given_options)),
        runtime(std::move(device), options) {
    interpreter.change_globals() = declare_globals(*model, options.settings);
  }

  void bind(const std::vector<Named<TensorSpec>>& given, std::optional<StandIns> stand_ins);
  void set_up_state();
  void reset();
  const Call& compiled();
  void step_graph();
  void step_eagerly();
  std::vector<Named<TensorType>> output_types() const;
  std::optional<std::vector<Named<TensorType>>> check(const std::vector<Named<TensorSpec>>& given,
                                                      StandIns stand_ins);

  std::shared_ptr<const Model> model;
  SessionOptions options;
  Runtime runtime;
  Builder builder{runtime};
  Interpreter interpreter;
  std::optional<Sizes> sizes;
  std::unique_ptr<ParameterSet> parameters;
  Arrays initial_slots;

  Arrays inputs;
  CallCache graphs{"model", Call::Kind::Function};
  std::shared_ptr<const CachedCall> graph;  // for the current inputs
  Value output_signature;
  // The outputs come first in `results`. Both keep their capacity, so a step allocates nothing.
  std::vector<Buffer> operands;
  std::vector<Buffer> results;
};

void Session::State::bind(const std::vector<Named<TensorSpec>>& given,
                          std::optional<StandIns> stand_ins) {
  graph.reset();
  inputs.clear();
  interpreter.change_globals().symbols.clear();
  sizes.emplace(interpreter);
  for (const BoundInput& input : bind_inputs(*model, given, options.settings, *sizes, stand_ins)) {
    inputs.push_back(input.value
                         ? Array::on_device(input.type, runtime.device().upload(*input.value))
                         : Array::unknown(input.type));
  }
}

// Sizes may be symbols, so this waits for the first inputs.
void Session::State::set_up_state() {
  check_clashes(*model, interpreter.globals());
  parameters = make_parameters(*model, options, *sizes);
  interpreter.change_globals().root = &parameters->root;
  runtime.queues() = make_queues(*model, *parameters, *sizes);
  const Array zero = scalar(DType::Int64, false);
  initial_slots = joined(Arrays{scalar(DType::UInt64, options.settings.seed), zero, zero},
                         each(parameters->initial_values, Array::constant));
  reset();
}

void Session::State::reset() {
  builder.set_slots(initial_slots);
  for (Queue& queue : runtime.queues()) {
    queue.reset();
  }
}

const Call& Session::State::compiled() {
  if (!graph) {
    graph = graphs.find_or_record(Values(inputs.begin(), inputs.end()), [&](Values given) {
      return interpreter.run_main(*model, std::move(given));
    });
    output_signature = graph->result;
  }
  const Call& call = *graph->call->as<Call>();
  call.prepare(runtime);
  return call;
}

void Session::State::step_graph() {
  const Call& call = compiled();
  const Trace& trace = graph->trace;
  operands.clear();
  for (const Array& input : inputs) {
    operands.push_back(builder.buffer_of(input));
  }
  for (const auto& operand : trace.implicit) {
    operands.push_back(builder.buffer_of(builder.slot_operand(trace, std::get<Slot>(operand))));
  }
  results.resize(call.results().size());
  call.run(runtime, operands, results);
  for (size_t index = trace.written.size(); index-- > 0; results.pop_back()) {
    const Slot slot = trace.written[index];
    builder.write_slot(slot, Array::on_device(builder.slot_type(slot), std::move(results.back())));
  }
}

void Session::State::step_eagerly() {
  const Value outputs = interpreter.run_main(*model, Values(inputs.begin(), inputs.end()));
  output_signature = signature_of(outputs);
  results =
      each(arrays_in(outputs), [&](const Array& output) { return builder.buffer_of(output); });
}

std::vector<Named<TensorType>> Session::State::output_types() const {
  std::vector<Named<TensorType>> leaves;
  std::set<std::string> names;
  for (size_t index = 0; index < model->output_names.size(); ++index) {
    name_leaves(model->output_names[index], output_signature.items()->at(index), leaves);
    while (names.size() < leaves.size()) {
      if (const std::string& name = leaves[names.size()].name; !names.insert(name).second) {
        fail_at(model->main.outputs[index].span, "two outputs are called '", name, "'");
      }
    }
  }
  return leaves;
}

std::optional<std::vector<Named<TensorType>>> Session::State::check(
    const std::vector<Named<TensorSpec>>& given, StandIns stand_ins) {
  const Builder::Scope scope(builder);
  std::optional<std::vector<Named<TensorType>>> types;
  try {
    bind(given, stand_ins);
    set_up_state();
    compiled();
    types = output_types();
  } catch (const UnknownValue&) {
    runtime.tell("note: only the names were checked; for the shapes too, give the inputs with -i");
    for (const std::string& symbol : sizes->symbols()) {
      interpreter.change_globals().symbols.try_emplace(symbol, stand_ins.symbol);
    }
    if (!parameters) {
      set_up_state();
    }
  }
  for (const std::string& warning : check_names(*model, interpreter)) {
    runtime.tell(warning);
  }
  return types;
}

Session::Session(std::shared_ptr<const Model> model, std::shared_ptr<Device> device,
                 SessionOptions options)
    : state_(std::make_unique<State>(std::move(model), std::move(device), std::move(options))) {}

Session::~Session() = default;

void Session::set_inputs(const std::vector<Named<TensorSpec>>& given) {
  const Builder::Scope scope(state_->builder);
  if (state_->model->output_names.empty()) {
    fail_at(state_->model->span, "the model has no 'outputs', so there is nothing to run");
  }
  state_->bind(given, std::nullopt);
  if (!state_->parameters) {
    state_->set_up_state();
  }
}

std::vector<Named<TensorType>> Session::compile() {
  const Builder::Scope scope(state_->builder);
  state_->compiled();
  // A device may put off compiling until it is waited for.
  state_->runtime.device().synchronize();
  return state_->output_types();
}

std::optional<std::vector<Named<TensorType>>> Session::check(
    const std::vector<Named<TensorSpec>>& given) {
  // A model may hold only for some sizes, so it is wrong only if it fails for all of these.
  constexpr std::array<int64_t, 4> kStandIns = {4, 1, 16, 60};
  std::exception_ptr first_failure;
  for (size_t attempt = 0; attempt < kStandIns.size() * kStandIns.size(); ++attempt) {
    state_ =
        std::make_unique<State>(state_->model, state_->runtime.shared_device(), state_->options);
    try {
      return state_->check(
          given, {kStandIns[attempt % kStandIns.size()], kStandIns[attempt / kStandIns.size()]});
    } catch (const Error&) {
      first_failure = first_failure ? first_failure : std::current_exception();
    }
    const auto is_assumed = [](const Array& input) { return !input.has_value(); };
    if (std::ranges::none_of(state_->inputs, is_assumed)) {
      break;
    }
  }
  std::rethrow_exception(first_failure);
}

void Session::step() {
  const Builder::Scope scope(state_->builder);
  state_->runtime.stats().kernels = 0;
  state_->results.clear();
  if (state_->options.mode == Mode::Graph) {
    state_->step_graph();
  } else {
    state_->step_eagerly();
  }
  state_->runtime.device().synchronize();
  for (Queue& queue : state_->runtime.queues()) {
    queue.forget_readings();
  }
}

void Session::reset() {
  state_->reset();
}

NamedTensors Session::inputs() const {
  NamedTensors tensors;
  for (const Array& input : state_->inputs) {
    tensors.push_back(
        {state_->model->inputs[tensors.size()].name, state_->builder.value_of(input)});
  }
  return tensors;
}

NamedTensors Session::outputs() const {
  auto buffer = state_->results.begin();
  return each(state_->output_types(), [&](const Named<TensorType>& output) {
    return Named<Tensor>{output.name, state_->runtime.device().download(output.value, *buffer++)};
  });
}

NamedTensors Session::parameters() const {
  Builder& builder = state_->builder;
  return each(state_->parameters->parameters, [&](const Parameter& parameter) {
    return Named<Tensor>{parameter.name, builder.value_of(builder.read_slot(parameter.slot))};
  });
}

Tensor Session::make_tensor(const TensorSpec& spec, TensorRequest request) const {
  const Builder::Scope scope(state_->builder);
  return state_->sizes->make(spec, std::move(request));
}

Stats Session::stats() const {
  Stats stats = state_->runtime.stats();
  stats.peak_bytes = state_->runtime.device().peak_bytes();
  return stats;
}

}  // namespace graphrun
