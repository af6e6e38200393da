#include "cli/testing/shell.h"

namespace graphrun::cli {
namespace {

TEST_CASE_METHOD(Shell, "check --grad passes right gradients, and fills the inputs itself") {
  write("m.yaml", kScaleModel);
  CHECK_THAT(output_of("graphrun check m.yaml --grad --dim N=3 --set gain=5"),
             mentions("gradients, in float64: 1 passed, 0 failed"));
}

TEST_CASE_METHOD(Shell, "check --grad exits 1 on a wrong gradient, and names it") {
  write("m.yaml", "inputs: {x: 1.5, z: 2.5}\noutputs: {y: x * StopGradient(z)}\n");
  check_fails("graphrun check m.yaml --grad", 1, "the gradient of output 'y' for input 'z'");
  check_fails("graphrun check m.yaml --grad", 1, "1 passed, 1 failed");
}

}  // namespace
}  // namespace graphrun::cli
