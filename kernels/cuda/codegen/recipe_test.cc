// Random kernels of every kind: NVRTC compiles each, and the emulator runs each against ref.
#include "kernels/testing/cuda_samples.h"
#include "kernels/testing/matchers.h"
#include "kernels/testing/sample_dice.h"

namespace graphrun::cuda {
namespace {

std::vector<Sample> draw(Sample (*random_sample)(uint64_t), int count) {
  std::vector<Sample> samples;
  samples.reserve(count);
  for (int seed = 0; seed < count; ++seed) {
    samples.push_back(random_sample(seed));
  }
  return samples;
}

void* link_without_dnn(Library library, const char* symbol) {
  if (library == Library::Dnn) {
    throw MachineError("cuDNN is not installed");
  }
  return linker_under_test()(library, symbol);
}

TEST_CASE("each op agrees with ref on the awkward values of each dtype") {
  std::vector<Sample> samples;
  for (DType dtype : kAllDTypes) {
    for (int number = 1; number <= static_cast<int>(Op::Select); ++number) {
      if (const auto op = static_cast<Op>(number); accepts(op, dtype)) {
        samples.push_back(awkward_values(op, dtype));
      }
    }
  }
  CHECK_THAT(differences_from_ref(samples), is_blank());
}

TEST_CASE("each cast agrees with ref") {
  std::vector<Sample> samples;
  for (DType from : kAllDTypes) {
    for (DType to : kAllDTypes) {
      if (from != to) {
        samples.push_back(awkward_values(Op::Cast, from, to));
      }
    }
  }
  CHECK_THAT(differences_from_ref(samples), is_blank());
}

TEST_CASE("random programs agree with ref") {
  CHECK_THAT(differences_from_ref(draw(random_program, 400)), is_blank());
}

TEST_CASE("random products agree with ref") {
  CHECK_THAT(differences_from_ref(draw(random_matmul, 60)), is_blank());
}

TEST_CASE("random convolutions agree with ref") {
  CHECK_THAT(differences_from_ref(draw(random_convolution, 24)), is_blank());
}

TEST_CASE("convolutions run as generated code without cuDNN") {
  CHECK_THAT(differences_from_ref(draw(random_convolution, 24), link_without_dnn), is_blank());
}

TEST_CASE("random scatters agree with ref") {
  CHECK_THAT(differences_from_ref(draw(random_scatter, 60)), is_blank());
}

TEST_CASE("random prefix sums agree with ref") {
  CHECK_THAT(differences_from_ref(draw(random_prefix_sum, 60)), is_blank());
}

TEST_CASE("a long line is scanned and scattered by many threads", "[sanitize]") {
  constexpr int64_t kLength = 40000;
  Dice dice(0);
  const Tensor values = dice.tensor({DType::Float32, {kLength}});
  const Tensor indices({DType::Int64, {kLength}});
  std::ranges::generate(indices.elements<int64_t>(), [&] { return dice.between(0, kLength / 4); });
  const Layout line{0, {1}};
  const std::vector<Sample> samples = {
      {PrefixSum{DType::Float32, 1, kLength, 1}, {values, values}},
      {Scatter{DType::Float32, true, {kLength}, 0, kLength, line, line}, {indices, values, values}},
      {Scatter{DType::Float32, false, {kLength}, 0, kLength, line, line},
       {indices, values, values}}};
  for (const Sample& sample : samples) {
    CHECK(std::get<FunctionCall>(recipe_for(sample.kernel).calls.back()).blocks > 1);
  }
  CHECK_THAT(differences_from_ref(samples), is_blank());
}

TEST_CASE("a batch that shares its right operand is one product") {
  const MatMul product{DType::Float32, {3, 2}, 5, 7, 4, {0, {40, 20, 4, 1}}, {0, {0, 0, 1, 4}}};
  const Recipe recipe = recipe_for(product);
  REQUIRE(recipe.calls.size() == 1);
  const auto& call = std::get<BlasCall>(recipe.calls[0]);
  CHECK(call.batch == 1);
  CHECK(call.m == 30);
  CHECK(call.b.is_column_major);
  Dice dice(0);
  const Sample sample{product,
                      {dice.tensor({DType::Float32, {120}}), dice.tensor({DType::Float32, {28}}),
                       dice.tensor({DType::Float32, {210}})}};
  CHECK_THAT(differences_from_ref({sample}), is_blank());
}

TEST_CASE("random sorts agree with ref", "[sanitize]") {
  CHECK_THAT(differences_from_ref(draw(random_argsort, 60)), is_blank());
}

}  // namespace
}  // namespace graphrun::cuda
