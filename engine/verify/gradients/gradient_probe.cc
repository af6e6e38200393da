#include "engine/verify/gradients/gradient_probe.h"

#include "kernels/support/lists.h"

namespace graphrun {

GradientProbe::GradientProbe(const BoundModel& bound, DType precision,
                             std::shared_ptr<Device> device, SessionOptions options)
    : bound_(with_floats_as(bound, precision)),
      precision_(precision),
      device_(std::move(device)),
      options_(std::move(options)) {
  // The derived models hold their parameters themselves, and run too often to be watched.
  options_.settings.weights.reset();
  options_.settings.weights_rules = {};
  options_.observers = {};
  for (const auto& [name, value] : bound_.inputs) {
    if (is_float(value.dtype())) {
      names_.push_back(str("input '", name, "'"));
      start_.push_back(value);
    }
  }
  for (const BoundParameter& parameter : bound_.parameters) {
    if (parameter.is_trainable) {
      names_.push_back(str("parameter '", parameter.name, "'"));
      start_.push_back(parameter.value);
    }
  }
  forward_ = std::make_unique<Session>(forward_model(bound_, precision_), device_, options_);
}

NamedTensors GradientProbe::outputs(const Point& point) {
  return run(*forward_, point);
}

std::optional<NamedTensors> GradientProbe::outputs_if_it_runs(const Point& point) {
  return try_to_run(*forward_, point);
}

std::vector<bool> GradientProbe::depend_on_state(const Point& point, const NamedTensors& outputs) {
  Session session(disturbed_model(bound_, precision_), device_, options_);
  const std::optional<NamedTensors> disturbed = try_to_run(session, point);
  std::vector<bool> depends(outputs.size(), true);
  for (size_t index = 0; disturbed && index < outputs.size(); ++index) {
    depends[index] = !same_bits(outputs[index].value, disturbed->at(index).value);
  }
  return depends;
}

Point GradientProbe::gradients(const Point& point, const std::string& output, const Tensor& seed) {
  Session session(gradient_model(bound_, precision_, output), device_, options_);
  const NamedTensors found = run(session, point, {{kSeedInput, seed}});
  return each(found, [](const Named<Tensor>& gradient) { return gradient.value; });
}

NamedTensors GradientProbe::run(Session& session, const Point& point, NamedTensors given) const {
  auto next = point.begin();
  for (const auto& [name, value] : bound_.inputs) {
    given.push_back({name, is_float(value.dtype()) ? *next++ : value});
  }
  for (const BoundParameter& parameter : bound_.parameters) {
    if (parameter.is_trainable) {
      given.push_back({parameter.input_name(), *next++});
    }
  }
  session.set_inputs(each(given, [](const Named<Tensor>& input) {
    return Named<TensorSpec>{input.name, {.data = input.value}};
  }));
  session.reset();
  session.step();
  return session.outputs();
}

std::optional<NamedTensors> GradientProbe::try_to_run(Session& session, const Point& point) const {
  try {
    return run(session, point);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace graphrun
