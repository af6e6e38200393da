#include "engine/testing/random/random_model.h"

#include "engine/testing/random/random_network.h"
#include "engine/testing/testing.h"
#include "kernels/cpu/cpu_device.h"
#include "kernels/support/lists.h"
#include "kernels/tensor/comparison.h"
#include "kernels/testing/matchers.h"

namespace graphrun {
namespace {

// The outputs and parameters after two steps.
NamedTensors results_of(const std::string& text, const SessionOptions& options,
                        const std::shared_ptr<Device>& device) {
  const auto session = session_for(text, options, device);
  session->step();
  session->step();
  return joined(session->outputs(), session->parameters());
}

// Only exact values are cast, but a float64 gradient may come back through float32.
bool may_round_to_float32(const std::string& model) {
  return model.find("grad") != std::string::npos && model.find("float32") != std::string::npos;
}

Tensor at_most_float32(const Tensor& tensor) {
  return tensor.dtype() == DType::Float64 ? tensor.cast(DType::Float32) : tensor;
}

std::string first_difference(const NamedTensors& got, const NamedTensors& want, bool as_float32) {
  for (size_t index = 0; index < want.size(); ++index) {
    const Tensor& mine = got.at(index).value;
    const Tensor& wanted = want[index].value;
    const TensorComparison comparison =
        as_float32 ? compare_tensors(at_most_float32(mine), at_most_float32(wanted), {})
                   : compare_tensors(mine, wanted, {});
    if (!comparison.agrees() || mine.dtype() != wanted.dtype()) {
      return str(want[index].name, " (", mine.type(), "): ", comparison.problem);
    }
  }
  return "";
}

void check_models(std::string (*write_model)(uint64_t seed), uint64_t first, uint64_t count) {
  const std::shared_ptr<Device> ref = open_device("ref");
  const std::shared_ptr<Device> one_thread = make_cpu_device(1);
  const std::shared_ptr<Device> three_threads = make_cpu_device(3);
  for (uint64_t seed = first; seed < first + count; ++seed) {
    const std::string text = write_model(seed);
    INFO("seed " << seed << " on " << cpu_instruction_set() << ":\n" << text);
    const NamedTensors want = results_of(text, {}, ref);
    const NamedTensors fused = results_of(text, {}, one_thread);
    CHECK(std::ranges::equal(fused, results_of(text, {}, three_threads), same_bits,
                             &Named<Tensor>::value, &Named<Tensor>::value));
    for (const NamedTensors& got : {fused, results_of(text, {.fusion = false}, three_threads),
                                    results_of(text, {.mode = Mode::Pynative}, three_threads)}) {
      CHECK_THAT(first_difference(got, want, may_round_to_float32(text)), is_blank());
    }
  }
}

TEST_CASE("random models agree across modes, fusion, threads and ref") {
  uint64_t first = 0;
  for_each_instruction_set([&] {
    check_models(random_model, first, 1000);
    first += 1000;
  });
}

TEST_CASE("random networks agree, with their weights packed and their layers joined") {
  uint64_t first = 0;
  for_each_instruction_set([&] {
    check_models(random_network, first, 100);
    first += 100;
  });
}

TEST_CASE("100,000 random models agree", "[.long]") {
  check_models(random_model, 10'000, 100'000);
}

}  // namespace
}  // namespace graphrun
