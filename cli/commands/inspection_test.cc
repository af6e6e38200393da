// The flags and commands that look inside a run or a file.
#include "cli/testing/shell.h"

namespace graphrun::cli {

TEST_CASE_METHOD(Shell, "--output needs only the inputs that it and the effects use") {
  write("m.yaml", R"(
inputs: {x: "float32[N]", label: "float32[M]", note: any}
functions: {say: {inputs: [v], nodes: [Print(v)]}}
nodes:
  - hidden = x * 2
  - loss = hidden - label
  - say(note)
outputs: {pair: '(hidden + 1, N)', loss: loss}
)");
  const Outcome outcome =
      sh("graphrun run m.yaml -i x=[1] -i note=7 --dim M=3 --output pair.0 --output hidden");
  CHECK(outcome.out == "pair.0: float32[1] = [3.0]\nhidden: float32[1] = [2.0]\n");
  CHECK_THAT(outcome.err, mentions("7"));
  check_fails("graphrun run m.yaml -i x=[1] --output pair", 2, "'note' has no value");
  check_fails("graphrun run m.yaml --output los", 2, "did you mean 'loss'?");
}

TEST_CASE_METHOD(Shell, "--dump and --check-finite see the values in functions") {
  write("m.yaml", R"(inputs: [x]
functions:
  f:
    inputs: [v]
    nodes: [r = Log(v)]
    outputs: [r]
nodes:
  - x = f(x)
  - x = f(x)
outputs: {y: 1 / x}
)");
  CHECK(output_of("graphrun run m.yaml -i x=9.0 --dump all.npz --check-finite >log && graphrun "
                  "show all.npz | cut -d' ' -f1") == "name\nf/r\nx\nf/r#2\nx#2\ny\n5\n");
  check_fails("graphrun run m.yaml -i x=[9,0.5] --check-finite", 2,
              "m.yaml:5:13: error: --check-finite");
  check_fails("graphrun run m.yaml -i x=[9,0.5] --check-finite", 2, "holds nan at [1]");
  check_fails("graphrun run m.yaml -i x=nan --check-finite", 2, "the input 'x'");
}

TEST_CASE_METHOD(Shell, "a trace and a profile speak of the model's lines") {
  write("m.yaml", kScaleModel);
  output_of("graphrun run m.yaml -i x=[1,2] --steps 3 --trace trace.json");
  const DataNode trace = load_document(path() / "trace.json");
  const std::span<const DataNode> events = trace.get("traceEvents").items("events");
  REQUIRE(events.size() == 3);
  CHECK(events[0].get("args").get("statement").text("it") == "m.yaml:6");
  const std::string profile = output_of("graphrun bench m.yaml -i x=[1,2] --profile --json");
  CHECK_THAT(profile, mentions(R"("statement": "m.yaml:6")"));
  CHECK_THAT(profile, mentions(R"("launches": 1.0)"));
}

TEST_CASE_METHOD(Shell, "show summarises models and tensors") {
  write("m.yaml",
        "inputs: {x: 'float32[N, 4]'}\nparams: {w: {shape: [4, 5], init: ones}}\noutputs: {y: x @ "
        "w}");
  const std::string summary = output_of("graphrun show m.yaml --dim N=10");
  CHECK_THAT(summary, mentions("y  float32[10, 5]"));
  CHECK_THAT(summary, mentions("20 values in 1 tensor"));
  CHECK_THAT(summary, mentions("1 kernel, 400 FLOPs"));
  CHECK_THAT(output_of("graphrun show m.yaml --dot"), mentions("matmul") && mentions("input x") &&
                                                          mentions("parameter 0 w") &&
                                                          mentions("output y"));
  check_fails("program=$(command -v graphrun); PATH=$PWD $program show m.yaml --svg g.svg", 3,
              "install Graphviz");
  write("t.json", R"({"t": [1, 3, "nan"]})");
  CHECK_THAT(output_of("graphrun show t.json"), mentions("t     float32[3]  1    3    2     1"));
}

}  // namespace graphrun::cli
