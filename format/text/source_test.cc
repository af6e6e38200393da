#include "format/text/source.h"

#include "format/testing/scratch_folder.h"

namespace graphrun {

TEST_CASE("an error quotes its line, and marks its place in characters") {
  const auto source = std::make_shared<const Source>("m.yaml", "nodes:\n  - é = x @ w1\n");
  SourceError error({source, 16, 22}, Error("MatMul: inner sizes differ"));
  error.add_note("in function 'layer', called at m.yaml:22");
  CHECK(render(error) ==
        "m.yaml:2:9: error: MatMul: inner sizes differ\n"
        "    2 |   - é = x @ w1\n"
        "      |         ^~~~~~\n"
        "  in function 'layer', called at m.yaml:22");
}

TEST_CASE("an error with no place names the program") {
  CHECK(render(Error("no")) == "graphrun: error: no");
}

TEST_CASE("only a window of a huge line is quoted") {
  const auto source = std::make_shared<const Source>("m.json", std::string(100000, 'x'));
  CHECK(render(SourceError({source, 50000, 90000}, Error("bad"))).size() < 600);
}

TEST_CASE("a hint names a close candidate, and no far one") {
  const std::vector<std::string> names = {"Add", "ReLU", "outputs"};
  CHECK(did_you_mean("Relu", names) == "; did you mean 'ReLU'?");
  CHECK(did_you_mean("ouptuts", names) == "; did you mean 'outputs'?");
  CHECK(did_you_mean("Frobnicate", names).empty());
}

}  // namespace graphrun
