#include "cli/testing/shell.h"

namespace graphrun::cli {

TEST_CASE_METHOD(Shell, "each kind of case can pass and can fail") {
  write("m.yaml", kScaleModel);
  const auto [keys, message] = GENERATE(table<std::string, std::string>({
      {"expect: {y: [3, 5]}", ""},
      {"doc: against ref", ""},
      {"expect: {y: [4, 7]}, set: {gain: 3}", ""},
      {"expect: {y: [3, 6]}, atol: {y: 1}", ""},
      {"expect: {y: [3, 6]}", "[cpu graph, cpu graph unfused, cpu pynative] output 'y': 1 of 2"},
      {"expect: {y: [[3, 5]]}", "the shape differs"},
      {"expect: {y: {dtype: float64, value: [3, 5]}}", "the dtype differs"},
      {"expect: {z: 1}", "there is no output 'z'"},
      {"atol: {z: 1}", "there is no output 'z'"},
      {"error: gain", "should fail"},
      {"model: {inputs: [x], outputs: {y: Frobnicate(x)}}, error: Frobnicate", ""},
      {"model: {inputs: [x], outputs: {y: Frobnicate(x)}}, error: suite.yaml", "does not mention"},
      {"model: missing.yaml, error: missing", "cannot read"},
  }));
  write("suite.yaml", str("model: m.yaml\ntests: [{inputs: {x: [1, 2]}, ", keys, "}]"));
  if (message.empty()) {
    CHECK_THAT(output_of("graphrun test suite.yaml"), mentions("\n1 passed, 0 failed\n"));
  } else {
    check_fails("graphrun test suite.yaml", 1, message);
  }
}

TEST_CASE_METHOD(Shell, "--update writes only the goldens that are missing or fail") {
  const auto write_model = [&](const std::string& x) {
    write("m.yaml", str(kScaleModel, "tests: [{inputs: {x: ", x, "}, golden: goldens/y.npz}]"));
  };
  write_model("[1]");
  check_fails("graphrun test m.yaml", 1, "write it with --update");
  CHECK_THAT(output_of("graphrun test m.yaml --update"), mentions("updated goldens/y.npz"));
  const std::string first = read("goldens/y.npz");

  write_model("[1.00001]");
  output_of("graphrun test m.yaml --update");
  CHECK(read("goldens/y.npz") == first);

  write_model("[2]");
  check_fails("graphrun test m.yaml", 1, "got 5.0, want 3.0");
  output_of("graphrun test m.yaml --atol y=2");
  CHECK_THAT(output_of("graphrun test m.yaml --update"), mentions("got 5.0, want 3.0"));
  output_of("graphrun test m.yaml");
}

TEST_CASE_METHOD(Shell, "a folder is searched, and only its models and suites count") {
  write("a/b/m.YML", str(kScaleModel, "tests: [{name: one, inputs: ../x.json}, ",
                         "{name: two, inputs: {x: [2]}, modes: [pynative]}]"));
  write("a/x.json", R"({"outputs": {"x": {"dtype": "float32", "shape": [1], "value": [1]}}})");
  write("a/library.yaml", "functions: {f: {outputs: [1]}}");
  write("a/untested.yaml", kScaleModel);
  CHECK_THAT(output_of("graphrun test a --device cpu,ref"),
             mentions("\n2 passed, 0 failed, 1 skipped\n"));
  CHECK_THAT(output_of("graphrun test a --mode graph"),
             mentions("\n1 passed, 0 failed, 2 skipped\n"));

  const DataNode report = sh("graphrun test a -k two --json").json();
  CHECK(report.get("passed").integer("passed", 0) == 1);
  const std::span<const DataNode> cases = report.get("cases").items("cases");
  REQUIRE(cases.size() == 1);
  CHECK(cases[0].get("file").text("file") == "a/b/m.YML");
  CHECK(cases[0].get("status").text("status") == "passed");

  check_fails("graphrun test a -k three", 2, "no test case");
  check_fails("graphrun test a/untested.yaml", 2, "no test case");
  check_fails("graphrun test a missing", 2, "cannot read 'missing'");
  check_fails("graphrun test a --device cpu,cuda:99", 3, "error");
  write("a/broken.yaml", "tests: [");
  check_fails("graphrun test a", 2, "2 passed, 1 failed");
}

TEST_CASE_METHOD(Shell, "a timeout fails its case, and is not the error that a case expects") {
  write("m.yaml", str(kEndlessModel, "tests: [{error: time}, {inputs: {x: -1}, expect: {x: -1}}]"));
  check_fails("graphrun test m.yaml --timeout 1", 1, "1 passed, 1 failed");
}

TEST_CASE_METHOD(Shell, "jobs keep the order, and shards share out the cases") {
  write("m.yaml", str(kScaleModel, "tests:\n", repeated("  - inputs: {x: [1]}\n", 7)));
  CHECK(output_of("graphrun test m.yaml -j 3") == output_of("graphrun test m.yaml"));
  CHECK(output_of("graphrun test m.yaml --shard 2/4") ==
        "ok    m.yaml: case 2\nok    m.yaml: case 6\n2 passed, 0 failed\n");
  check_fails("graphrun test m.yaml --shard 0/4", 2, "from 1 to 4");
}

TEST_CASE_METHOD(Shell, "a failure keeps its outputs, and gives the command that repeats it") {
  write("m.yaml", str(kScaleModel,
                      "tests: [{inputs: {x: [1]}}, {name: \"it's ../$HOME\", inputs: {x: [1]}, "
                      "expect: {y: [4]}}]"));
  const DataNode report = sh("graphrun test m.yaml --mode pynative --out kept --json").json();
  const std::string repeat = report.get("cases").items("cases")[1].get("repeat").text("repeat");
  check_fails(repeat, 1, "[cpu pynative] output 'y'");
  check_fails(repeat, 1, "0 passed, 1 failed");
  CHECK_THAT(output_of("graphrun show kept/*.npz"), mentions("y     float32[1]  3"));
}

TEST_CASE_METHOD(Shell, "an update that is cut short leaves the golden whole") {
  write("m.yaml",
        str(kScaleModel,
            "tests: [{inputs: {x: {shape: [9000], init: normal}}, golden: y.safetensors}]"));
  output_of("graphrun test m.yaml --update; sed -i 's/gain: 2/gain: 3/' m.yaml");
  const std::string golden = read("y.safetensors");
  check_fails("ulimit -f 8; graphrun test m.yaml --update -j 2", 3, "cannot write");
  CHECK(read("y.safetensors") == golden);
  CHECK(file_count() == 2);
}

}  // namespace graphrun::cli
