#include "format/document/print.h"

#include "format/tensors/initializer.h"
#include "format/testing/scratch_folder.h"

namespace graphrun {
namespace {

Tensor counting(const Shape& shape) {
  return initialize({Initializer::Kind::Arange}, {DType::Int32, shape}, 0, "");
}

}  // namespace

TEST_CASE("values are laid out as numpy.array2string does with commas") {
  CHECK(values_text(counting({})) == "0");
  CHECK(values_text(counting({2, 2, 3})) ==
        "[[[ 0,  1,  2],\n"
        "  [ 3,  4,  5]],\n"
        "\n"
        " [[ 6,  7,  8],\n"
        "  [ 9, 10, 11]]]");
  CHECK(values_text(counting({1001})) == "[   0,    1,    2, ...,  998,  999, 1000]");
  CHECK(values_text(counting({20})) ==
        "[ 0,  1,  2,  3,  4,  5,  6,  7,  8,  9, 10, 11, 12, 13, 14, 15, 16, 17,\n"
        " 18, 19]");
}

TEST_CASE("JSON has short digits, and strings for what is not finite") {
  const std::vector<Scalar> values = {0.1, 8.0, -HUGE_VAL};
  CHECK(json_tensors({{"y", Tensor::of({DType::Float32, {3}}, values)}}) ==
        R"({"y": {"dtype": "float32", "shape": [3], "value": [0.1, 8.0, "-inf"]}})");
  CHECK(json_string("\"\\\n\x1b é\xff") == R"("\"\\\n\u001b é)" + std::string("\ufffd\""));
}

}  // namespace graphrun
