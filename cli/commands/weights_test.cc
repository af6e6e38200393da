#include "cli/testing/shell.h"

namespace graphrun::cli {
namespace {

constexpr const char* kAffineModel = R"(
inputs: {x: {shape: [N], value: [2.0]}}
params: {fc.weight: 1.0, fc.bias: 0.0}
nodes: [y = x * fc.weight + fc.bias]
outputs: {y: y, loss: ReduceSum(y), count: len(params)}
tests: [{name: one}, {name: two}]
)";

std::string any_command() {
  return GENERATE(as<std::string>(), "run m.yaml", "check m.yaml", "check m.yaml --grad",
                  "show m.yaml", "bench m.yaml --runs 1", "compare m.yaml --trials 2",
                  "test m.yaml -j 2", "train m.yaml -o out.npz");
}

}  // namespace

TEST_CASE_METHOD(Shell, "every command judges how the weights fit") {
  write("m.yaml", kAffineModel);
  write("prefixed.json", R"({"module.fc.weight": 3.0, "module.fc.bias": 1.0})");
  write("part.json", R"({"fc.weight": 3.0})");
  const std::string command = str("graphrun ", any_command());
  const int failure = command.starts_with("graphrun test") ? 1 : 2;
  check_fails(command + " --weights prefixed.json", failure,
              "prefixed.json fills no parameter of the model; its nearest names are "
              "'module.fc.weight' for 'fc.weight', 'module.fc.bias' for 'fc.bias'; "
              "try --rename-weights module.=");
  output_of(command + " --weights prefixed.json --rename-weights module.= --strict-weights");
  const Outcome partial = sh(command + " --weights part.json");
  CHECK(partial.code == 0);
  CHECK(partial.err.starts_with("note: part.json does not fill fc.bias\n"));
  CHECK(partial.err.find("does not fill") == partial.err.rfind("does not fill"));
  check_fails(command + " --weights part.json --strict-weights", failure,
              "does not fill 'fc.bias'");
  check_fails(command + " --strict-weights", 2, "need");
}

TEST_CASE_METHOD(Shell, "tensors that the model never reads fill nothing") {
  write("m.yaml", kAffineModel);
  const auto [content, message] = GENERATE(table<std::string, std::string>({
      {R"({"weight": 3.0, "bias": 1.0})", "try --rename-weights =fc."},
      {R"({"fc.0.weights": 3.0, "fc.kernel": 3.0})", "'fc.0.weights' for 'fc.weight'"},
      {R"({"x": 3.0, "y": 1.0})", "fills no parameter"},
      {R"({"params.fc.weight": 3.0})", "try --rename-weights params.="},
      {"{}", "holds no tensor"},
  }));
  write("w.json", content);
  check_fails("graphrun run m.yaml --weights w.json", 2, message);
}

TEST_CASE_METHOD(Shell, "a tensor with the name of a loop's variable fills nothing") {
  write("m.yaml", R"(params: {layers.0.w: 1.0}
nodes: [y = 0.0, {for: layer, in: layers, do: [y = y + layer.w]}]
outputs: {y: y, z: '[block.w for block in layers]'})");
  write("w.json", R"({"layer.w": 3.0, "block.w": 3.0})");
  check_fails("graphrun run m.yaml --weights w.json", 2, "fills no parameter");
}

TEST_CASE_METHOD(Shell, "a model may take parameters that it does not declare") {
  write("w.json", R"({"body.0.gain": 3.0, "body.1.gain": 5.0})");
  const std::string output = GENERATE("body[0].gain * body[1].gain * head", "root.body[0].gain * 5",
                                      "ReduceProd(Stack(leaves(body)))");
  write("m.yaml", str("params: {head: 1.0}\noutputs: {y: '", output, "', z: head}"));
  CHECK(output_of("graphrun run m.yaml --weights w.json --output y") == "y: float32[] = 15.0\n");
  output_of("graphrun run m.yaml --weights w.json --output z");

  write("bare.yaml", "outputs: {y: 'body[1].gain'}");
  const std::string bare = "graphrun run bare.yaml --weights w.json ";
  output_of(bare + "--strict-weights");
  check_fails(bare + "--rename-weights =net.", 2, "try --rename-weights net.=");
  check_fails(bare + "--rename-weights body.0.gain=body.0.loss --strict-weights", 2,
              "holds 'body.0.loss', which the model neither declares nor names");
}

TEST_CASE_METHOD(Shell, "renamings work in turn, and must each do something") {
  write("m.yaml", kAffineModel);
  write("w.json", R"({"net.weight": 3.0, "net.b": 1.0})");
  const std::string run = "graphrun run m.yaml --output y --weights w.json --rename-weights ";
  CHECK(output_of(run + "net.= --rename-weights b=bias --rename-weights =fc.") ==
        "y: float32[1] = [7.0]\n");
  check_fails(run + "net=fc --rename-weights net=x", 2, "net=x matches nothing");
  check_fails(run + "net.b=net.weight", 2, "gives both 'net.weight' and 'net.b'");
  check_fails(run + "net.b=", 2, "with no name");
  check_fails(run + "net", 2, "expected OLD=NEW");
  check_fails(run + "net=fc --strict-weights", 2, "'fc.b' for 'fc.bias'");
  check_fails("graphrun compare m.yaml --config weights=w.json --rename-weights net=fc", 1,
              "got 6.0, want 2.0");
  write("suite.yaml", R"(model: m.yaml
tests:
  - {weights: w.json, rename_weights: [net=fc, fc.b=fc.bias], expect: {y: [7]}}
  - {weights: w.json, rename_weights: net=fc, strict_weights: true, error: does not fill})");
  output_of("graphrun test suite.yaml");
}

TEST_CASE_METHOD(Shell, "a run that began from renamed weights can be resumed") {
  write("m.yaml", kAffineModel);
  write("w.json", R"({"net.weight": 3.0, "net.bias": 1.0})");
  const std::string train =
      "graphrun train m.yaml --weights w.json --rename-weights net=fc --strict-weights ";
  output_of(train + "-o a.npz --epochs 2");
  output_of(train + "-o b.npz && " + train + "-o b.npz --epochs 2 --resume");
  CHECK(read("a.npz") == read("b.npz"));
}

}  // namespace graphrun::cli
