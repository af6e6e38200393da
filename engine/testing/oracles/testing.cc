#include "engine/testing/oracles/testing.h"

#include <map>
#include <random>

#include "format/document/print.h"
#include "format/loading/model_file.h"
#include "kernels/devices.h"

namespace graphrun::oracles {
namespace {

// Floats keep away from 0, where many operators have a corner or a pole.
Scalar draw_number(Domain domain, DType dtype, std::mt19937_64& random) {
  const double unit = static_cast<double>(random() >> 11) * 0x1p-53;
  const bool may_be_negative = domain != Domain::Positive && !is_unsigned(dtype);
  const int64_t sign = may_be_negative && random() % 2 == 0 ? -1 : 1;
  if (dtype == DType::Bool) {
    return domain == Domain::Positive || unit < 0.6;
  }
  if (domain == Domain::Index) {
    return static_cast<int64_t>(unit * 3);
  }
  if (is_float(dtype)) {
    return static_cast<double>(sign) * (0.1 + unit * (domain == Domain::Unit ? 0.8 : 2.5));
  }
  return sign * static_cast<int64_t>(unit * 6 + (domain == Domain::Positive ? 1 : 0));
}

}  // namespace

Texts input_names(const Sample& sample) {
  return each(counting(0, static_cast<int>(sample.inputs.size())),
              [](int index) { return str(static_cast<char>('a' + index)); });
}

Tensor draw(const SampleInput& input, DType dtype, uint64_t seed) {
  if (!input.takes_dtype()) {
    dtype = input.domain == Domain::Index ? DType::Int32 : DType::Bool;
  }
  std::mt19937_64 random(seed);
  Tensor tensor({dtype, input.shape});
  for (int64_t index = 0; index < tensor.count(); ++index) {
    tensor.set(index, draw_number(input.domain, dtype, random));
  }
  return tensor;
}

SampleModel::SampleModel(const Sample& sample, DType dtype)
    : arguments_(join(input_names(sample))) {
  for (const std::string& name : input_names(sample)) {
    add_input(name, draw(sample.inputs[inputs_.size()], dtype, inputs_.size()));
  }
  add_function("f", sample.call);
  if (sample.limit == Limit::State) {
    const std::string shape = shape_text(sample.inputs[0].shape);
    state_ = str("params: {p: {dtype: ", dtype, ", shape: ", shape, ", init: ones}}\n",
                 "queues: {line: {dtype: ", dtype, ", shapes: [", shape, "]}}\n");
  }
}

void SampleModel::add_input(const std::string& name, const Tensor& value) {
  inputs_.push_back({name, value});
}

void SampleModel::add_function(const std::string& name, const std::string& result) {
  add_function(name, arguments_, result);
}

void SampleModel::add_function(const std::string& name, const std::string& inputs,
                               const std::string& result) {
  functions_ +=
      str("  ", name, ": {inputs: [", inputs, "], outputs: [", json_string(result), "]}\n");
}

void SampleModel::add_output(const std::string& name, const std::string& expression) {
  outputs_ += str("  ", name, ": ", json_string(expression), "\n");
}

std::string SampleModel::text() const {
  const Texts declared = each(inputs_, [](const Named<Tensor>& input) {
    return str("  ", input.name, ": ", input.value.type(), "\n");
  });
  return str("inputs:\n", join(declared, ""), state_, "functions:\n", functions_, "outputs:\n",
             outputs_);
}

std::shared_ptr<const Model> SampleModel::parse() const {
  return parse_model(text(), "sample.yaml");
}

std::vector<Named<TensorSpec>> SampleModel::inputs() const {
  return each(inputs_, [](const Named<Tensor>& input) {
    return Named<TensorSpec>{input.name, {.data = input.value}};
  });
}

NamedTensors SampleModel::run(const std::string& device, Mode mode, bool fusion) const {
  try {
    Session session(parse(), device_named(device),
                    {.mode = mode, .fusion = fusion, .verify_passes = true});
    session.set_inputs(inputs());
    session.step();
    return session.outputs();
  } catch (const Error& error) {
    throw Error(render(error));
  }
}

const std::shared_ptr<Device>& device_named(const std::string& name) {
  static const std::map<std::string, std::shared_ptr<Device>> devices = {
      {"cpu", open_device("cpu")}, {"ref", open_device("ref")}};
  return devices.at(name);
}

bool has_float_result(const Sample& sample) {
  if (!sample.takes(DType::Float64)) {
    return false;
  }
  SampleModel model(sample, DType::Float64);
  model.add_output("y", sample.call);
  return is_float(model.run()[0].value.dtype());
}

std::string float_positions(const Sample& sample) {
  const std::vector<int> all = counting(0, static_cast<int>(sample.inputs.size()));
  const std::vector<bool> is_float =
      each(sample.inputs, [](const SampleInput& input) { return input.takes_dtype(); });
  return str("[", join(chosen(all, is_float)), "]");
}

}  // namespace graphrun::oracles
