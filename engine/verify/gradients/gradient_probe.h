// Runs a model, and its gradients, as a function of its float inputs and trainable parameters.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/session/session.h"
#include "engine/verify/gradients/gradient_model.h"

namespace graphrun {

// A value for each variable: the float inputs, and then the trainable parameters.
using Point = std::vector<Tensor>;

class GradientProbe {
 public:
  // All of the model's floats become `precision`.
  GradientProbe(const BoundModel& bound, DType precision, std::shared_ptr<Device> device,
                SessionOptions options);

  DType precision() const { return precision_; }
  const Point& start() const { return start_; }
  const std::string& variable_name(size_t variable) const { return names_[variable]; }

  NamedTensors outputs(const Point& point);
  std::optional<NamedTensors> outputs_if_it_runs(const Point& point);
  // For each of the outputs at this point, whether it reads what the step has assigned or queued.
  std::vector<bool> depend_on_state(const Point& point, const NamedTensors& outputs);
  // Of the sum of one output, weighted by `seed`.
  Point gradients(const Point& point, const std::string& output, const Tensor& seed);

 private:
  NamedTensors run(Session& session, const Point& point, NamedTensors given = {}) const;
  std::optional<NamedTensors> try_to_run(Session& session, const Point& point) const;

  BoundModel bound_;
  DType precision_;
  std::shared_ptr<Device> device_;
  SessionOptions options_;
  Point start_;
  std::vector<std::string> names_;
  std::unique_ptr<Session> forward_;
};

}  // namespace graphrun
