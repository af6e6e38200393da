// The first two oracles: the ref device, and the other mode.
#include "engine/testing/oracles/testing.h"
#include "kernels/tensor/comparison.h"

namespace graphrun::oracles {
namespace {

void check_agree(const NamedTensors& got, const NamedTensors& want) {
  REQUIRE(got.size() == want.size());
  for (size_t index = 0; index < got.size(); ++index) {
    INFO("output " << got[index].name);
    CHECK_THAT(compare_tensors(got[index].value, want[index].value, {}).problem, is_blank());
  }
}

void check_modes(const SampleModel& model, const NamedTensors& pynative) {
  for (const bool fusion : {true, false}) {
    INFO("graph mode, fusion " << fusion);
    check_agree(model.run("cpu", Mode::Graph, fusion), pynative);
  }
}

TEST_CASE("cpu agrees with ref, and graph mode with pynative, in every dtype") {
  const Sample sample = GENERATE(from_range(all_samples()));
  for (const DType dtype : kAllDTypes) {
    if (sample.takes(dtype)) {
      SampleModel model(sample, dtype);
      model.add_output("y", sample.call);
      INFO(model.text());
      const NamedTensors pynative = model.run("cpu", Mode::Pynative);
      check_agree(pynative, model.run("ref", Mode::Pynative));
      check_modes(model, pynative);
    }
  }
}

TEST_CASE("they agree on gradients too") {
  const Sample sample = GENERATE(from_range(all_samples()));
  if (!has_float_result(sample)) {
    return;
  }
  for (const DType dtype : {DType::Float16, DType::BFloat16, DType::Float32, DType::Float64}) {
    SampleModel model(sample, dtype);
    // Without the bend, many gradients would be constants.
    model.add_function("bent", str("Atan(f(", model.arguments(), "))"));
    model.add_output("g",
                     str("grad(bent, ", float_positions(sample), ")(", model.arguments(), ")"));
    INFO(model.text());
    const NamedTensors pynative = model.run("cpu", Mode::Pynative);
    check_modes(model, pynative);
    check_agree(pynative, model.run("ref", Mode::Pynative));
  }
}

}  // namespace
}  // namespace graphrun::oracles
