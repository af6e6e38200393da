#include "engine/session/state.h"

#include "engine/binding/names.h"
#include "engine/plans/plan.h"
#include "engine/values/tree.h"

namespace graphrun {

SessionCore::SessionCore(std::shared_ptr<Device> device, const SessionOptions& options)
    : runtime(std::move(device), {.compile = compile_plan,
                                  .fusion = options.fusion,
                                  .verify_passes = options.verify_passes,
                                  .deadline = options.deadline,
                                  .observers = options.observers}) {}

Arrays SessionCore::slots() {
  return each(counting(0, static_cast<int>(initial_slots.size())),
              [&](Slot slot) { return builder.read_slot(slot); });
}

Session::State::State(std::shared_ptr<const Model> given_model,
                      std::shared_ptr<SessionCore> given_core, SessionOptions given_options)
    : model(std::move(given_model)),
      core(std::move(given_core)),
      options(std::move(given_options)) {
  interpreter.change_globals() = declare_globals(*model, options.settings);
}

void Session::State::bind(const std::vector<Named<TensorSpec>>& given,
                          std::optional<StandIns> stand_ins) {
  graph.reset();
  inputs.clear();
  fed.clear();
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
  parameters = make_parameters(*model, options.settings, *sizes);
  interpreter.change_globals().root = &parameters->root;
  Arrays slots;
  if (wrapped) {
    slots = core->slots();
    for (Parameter& parameter : parameters->parameters) {
      parameter.slot += static_cast<Slot>(slots.size()) - kFirstParameter;
    }
  } else {
    runtime.queues() = make_queues(*model, *parameters, *sizes);
    // Any odd number would do; a large one keeps the streams of nearby seeds apart.
    constexpr uint64_t kStreamDistance = 0xd1342543de82ef95;
    const uint64_t stream = options.settings.seed + options.random_stream * kStreamDistance;
    const Array zero = scalar(DType::Int64, false);
    slots = {scalar(DType::UInt64, stream), zero, zero};
    core->initial_slots = slots;
  }
  for (const Parameter& parameter : parameters->parameters) {
    builder.name_slot(parameter.slot, parameter.name);
  }
  const Arrays values = each(parameters->initial_values, Array::constant);
  core->initial_slots = joined(std::move(core->initial_slots), values);
  builder.set_slots(joined(std::move(slots), values));
}

void Session::State::reset() {
  builder.set_slots(core->initial_slots);
  for (Queue& queue : runtime.queues()) {
    queue.reset();
  }
}

const CachedCall& Session::State::recorded() {
  if (!graph) {
    graph = graphs.find_or_record(Values(inputs.begin(), inputs.end()), [&](Values given) {
      return interpreter.run_main(*model, std::move(given));
    });
    output_signature = graph->result;
  }
  return *graph;
}

const Call& Session::State::compiled() {
  const Call& call = *recorded().call->as<Call>();
  if (options.observers.on_graph && !call.body().is_compiled()) {
    runtime.label_next_graph(graph_labels());
  }
  call.prepare(runtime);
  return call;
}

bool Session::State::is_past_graphs(const Error& error) const {
  return model->may_need_pynative && error.kind() == ErrorKind::NeedsPynative;
}

GraphLabels Session::State::graph_labels() const {
  GraphLabels labels;
  for (const auto& input : model->inputs) {
    labels.inputs.push_back("input " + input.name);
  }
  for (const auto& operand : graph->trace.implicit) {
    labels.inputs.push_back(builder.slot_text(std::get<Slot>(operand)));
  }
  for (const auto& output : output_types()) {
    labels.outputs.push_back("output " + output.name);
  }
  for (Slot slot : graph->trace.written) {
    labels.outputs.push_back("new " + builder.slot_text(slot));
  }
  return labels;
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
  return flattened_outputs(*model, output_signature);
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
  } catch (const Error& error) {
    if (!is_past_graphs(error)) {
      throw;
    }
    runtime.tell("note: only the names were checked, since the model's shapes depend on data");
  }
  for (const std::string& warning : check_names(*model, interpreter)) {
    runtime.tell(warning);
  }
  return types;
}

}  // namespace graphrun
