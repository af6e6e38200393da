#include "kernels/tensor/comparison.h"

#include "kernels/testing/matchers.h"

namespace graphrun {
namespace {

Tensor vector_of(DType dtype, const std::vector<Scalar>& values) {
  return Tensor::of({dtype, {std::ssize(values)}}, values);
}

bool agree(DType dtype, const std::vector<Scalar>& got, const std::vector<Scalar>& want,
           const Tolerance& tolerance = {}) {
  return compare_tensors(vector_of(dtype, got), vector_of(dtype, want), tolerance).agrees();
}

}  // namespace

TEST_CASE("each float dtype has its default tolerance") {
  const auto [dtype, rtol] = GENERATE(table<DType, double>({{DType::Float64, 1e-9},
                                                            {DType::Float32, 1e-4},
                                                            {DType::Float16, 1e-2},
                                                            {DType::BFloat16, 5e-2}}));
  CHECK(agree(dtype, {1 + 0.9 * rtol}, {1.0}));
  CHECK(!agree(dtype, {1 + 1.4 * rtol}, {1.0}));
}

TEST_CASE("only a default atol grows with the finite wanted values") {
  const std::vector<Scalar> want = {0.0, 1000.0, HUGE_VAL};
  CHECK(agree(DType::Float32, {0.007, 1000.0, HUGE_VAL}, want));
  CHECK(!agree(DType::Float32, {0.0072, 1000.0, HUGE_VAL}, want));
  CHECK(!agree(DType::Float32, {0.007, 1000.0, HUGE_VAL}, want, {.atol = 1e-5}));
  CHECK(!agree(DType::Float64, {-1e300}, {1e300}));
}

TEST_CASE("NaN equals NaN, and an infinity only itself") {
  CHECK(agree(DType::Float32, {NAN, HUGE_VAL, -0.0}, {NAN, HUGE_VAL, 0.0}));
  const Tolerance loose{1e30, 1e30};
  CHECK(!agree(DType::Float32, {NAN}, {1.0}, loose));
  CHECK(!agree(DType::Float32, {1.0}, {NAN}, loose));
  CHECK(!agree(DType::Float32, {3e38}, {HUGE_VAL}, loose));
  CHECK(!agree(DType::Float32, {-HUGE_VAL}, {HUGE_VAL}, loose));
}

TEST_CASE("integers and bools compare exactly") {
  CHECK(!agree(DType::Int64, {INT64_MAX}, {INT64_MAX - 1}, {1, 1}));
  CHECK(!agree(DType::Bool, {true}, {false}, {1, 1}));
  CHECK(agree(DType::Int8, {int64_t{-3}}, {int64_t{-3}}));
}

TEST_CASE("a mismatch is counted, measured and placed") {
  const Tensor want = vector_of(DType::Int32, {1.0, 2.0, 4.0, 8.0}).reshaped({2, 2});
  const Tensor got = vector_of(DType::Int32, {2.0, 2.0, 7.0, 8.0});
  const TensorComparison comparison = compare_tensors(got.reshaped({2, 2}), want, {});
  CHECK(comparison.problem == "2 of 4 elements differ; at [1, 0] got 7, want 4");
  CHECK(comparison.max_abs == 3);
  CHECK(comparison.max_rel == 1);
  CHECK(compare_tensors(got, want, {}).problem ==
        "the shape differs: got int32[4], want int32[2, 2]");
}

TEST_CASE("tensors of two dtypes differ, and are measured all the same") {
  const Tensor want = vector_of(DType::Float32, {1.0, 2.0, 4.0});
  const TensorComparison found =
      compare_tensors(vector_of(DType::Float16, {1.0, 2.5, 4.0}), want, {});
  CHECK(found.max_abs == 0.5);
  CHECK(found.max_rel == 0.25);
  CHECK(found.mismatches == 1);
  CHECK_THAT(found.problem, mentions("the dtype differs: got float16[3], want float32[3]; 1 of 3"));
  CHECK_THAT(compare_tensors(want.cast(DType::Int8), want, {}).problem,
             mentions("values are equal"));
  CHECK_FALSE(compare_tensors(want.reshaped({3, 1}), want, {}).is_measured);
}

TEST_CASE("64-bit integers are measured exactly against any dtype") {
  const Tensor odd = vector_of(DType::Int64, {(int64_t{1} << 62) + 1});
  for (const Tensor& even :
       {vector_of(DType::UInt64, {uint64_t{1} << 62}), vector_of(DType::Float64, {0x1p62}),
        vector_of(DType::Int64, {int64_t{1} << 62})}) {
    CHECK(compare_tensors(even, odd, {}).max_abs == 1);
    CHECK(error_histogram(even, odd).front() == 0);
  }
  CHECK(compare_tensors(vector_of(DType::UInt64, {UINT64_MAX}),
                        vector_of(DType::Int64, {int64_t{-1}}), {})
            .max_abs == 0x1p64);
}

}  // namespace graphrun
