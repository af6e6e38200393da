#include "kernels/device/kernel_cost.h"

#include "kernels/testing/matchers.h"

namespace graphrun {

TEST_CASE("a product costs two operations a term, and a broadcast operand is read once") {
  const MatMul product{DType::Float32, {5}, 2, 3, 4, {0, {8, 4, 1}}, {0, {0, 3, 1}}};
  CHECK(cost_of(product).flops == 2 * 5 * 2 * 3 * 4);
  CHECK(cost_of(product).bytes == 4 * (40 + 12 + 30));
}

TEST_CASE("a step after a reduction counts once a row") {
  const Program root_of_sum{.axes = {{10}, {100, true}},
                            .steps = {{DType::Float32, step::Load{0, {0, {100, 1}}}},
                                      {DType::Float32, step::Reduce{Op::Add, 0}},
                                      {DType::Float32, step::Apply{Op::Sqrt, {1}}}},
                            .stores = {{1, {0, {1, 0}}, 2}}};
  CHECK(cost_of(root_of_sum).flops == 1000 + 10);
  CHECK(cost_of(root_of_sum).bytes == 4 * (1000 + 10));
}

}  // namespace graphrun
