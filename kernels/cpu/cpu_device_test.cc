#include "kernels/cpu/cpu_device.h"

#include "kernels/testing/matchers.h"
#include "kernels/testing/sample_kernels.h"

namespace graphrun {
namespace {

void check_samples(Sample (*make)(uint64_t), uint64_t count) {
  for_each_instruction_set([&] {
    const auto device = make_cpu_device(3);
    for (uint64_t seed = 0; seed < count; ++seed) {
      INFO(cpu_instruction_set() << ", seed " << seed);
      REQUIRE_THAT(difference_from_ref(*device, make(seed)), is_blank());
    }
  });
}

TEST_CASE("every operation agrees with ref on awkward values of every dtype") {
  for_each_instruction_set([] {
    const auto device = make_cpu_device(1);
    INFO(cpu_instruction_set());
    for (DType dtype : kAllDTypes) {
      for (DType result : kAllDTypes) {
        CHECK_THAT(difference_from_ref(*device, awkward_values(Op::Cast, dtype, result)),
                   is_blank());
      }
      for (auto op = Op::Neg; op <= Op::Select; op = static_cast<Op>(static_cast<int>(op) + 1)) {
        if (accepts(op, dtype)) {
          CHECK_THAT(difference_from_ref(*device, awkward_values(op, dtype)), is_blank());
        }
      }
    }
  });
}

TEST_CASE("random programs agree with ref") {
  check_samples(random_program, 2000);
}

TEST_CASE("products agree with ref") {
  check_samples(random_matmul, 200);
  check_samples(random_convolution, 100);
}

TEST_CASE("scatters, prefix sums and sorts agree with ref") {
  check_samples(random_scatter, 200);
  check_samples(random_prefix_sum, 50);
  check_samples(random_argsort, 50);
}

TEST_CASE("a long sum has the same bits on any number of threads") {
  const bool is_outer = GENERATE(false, true);
  Tensor terms({DType::Float32, {3000, 100}});
  for (int64_t index = 0; index < terms.count(); ++index) {
    terms.set(index, std::sin(static_cast<double>(index)));
  }
  const Program program{
      {{3000, true}, {100, !is_outer}},
      {{DType::Float32, step::Load{0, {0, {100, 1}}}}, {DType::Float32, step::Reduce{Op::Add, 0}}},
      {{1, {0, {0, is_outer ? 1 : 0}}, 1}}};
  const Sample sample{program, {terms, Tensor::filled({DType::Float32, {100}}, 0.0)}};
  const Tensor alone = run_sample(*make_cpu_device(1), sample)[1];
  CHECK(same_bits(alone, run_sample(*make_cpu_device(2), sample)[1]));
  CHECK(same_bits(alone, run_sample(*make_cpu_device(7), sample)[1]));
}

TEST_CASE("an index out of range raises a fault that names it") {
  const Program program{
      {{3, false}},
      {{DType::Int64, step::Load{0, {0, {1}}}}, {DType::Int64, step::CheckIndex{0, 5}}},
      {{1, {0, {1}}, 1}}};
  const TensorType type(DType::Int64, {3});
  const Tensor indices =
      Tensor::of(type, std::vector<Scalar>{int64_t{-5}, int64_t{4}, int64_t{-6}});
  CHECK_THROWS_WITH(run_sample(*make_cpu_device(1), {program, {indices, indices}}), mentions("-6"));
}

}  // namespace
}  // namespace graphrun
