#include "cli/testing/shell.h"

namespace graphrun::cli {
namespace {

constexpr const char* kShiftModel = R"(inputs:
  x: float32[N]
params: {shift: 1.0}
nodes:
  - a = x * 2
  - b = a + shift
  - y = b * b
outputs: [a, y]
)";

}  // namespace

TEST_CASE_METHOD(Shell, "compare goes through sizes and trials, and compiles once for each size") {
  write("m.yaml", kShiftModel);
  const Outcome outcome = sh("graphrun compare m.yaml --dim N=1,8 --trials 5 --stats");
  CHECK(outcome.code == 0);
  CHECK_THAT(outcome.out, mentions("m.yaml, N=8 seed=4, against ref pynative"));
  CHECK_THAT(outcome.out, mentions("\n60 agree, 0 differ\n"));
  CHECK(outcome.err == "graphs_compiled: 4\n");
  CHECK(
      output_of("graphrun compare m.yaml -i x=[1] --mode graph --output y --csv | cut -d, -f3-5") ==
      "config,output,ok\ncpu graph,y,true\ncpu graph unfused,y,true\n");
}

TEST_CASE_METHOD(Shell, "each input starts from fresh state") {
  write("m.yaml", "inputs: [x]\nparams: {n: 0.0}\nnodes: ['AssignAdd(n, x)']\noutputs: {y: n + 0}");
  for (const char* name : {"a.json", "b.json"}) {
    write(str("in/", name), R"({"x": 2.0})");
    write(str("out/", name), R"({"y": 2.0})");
  }
  CHECK_THAT(output_of("graphrun compare m.yaml --input-dir in --config outputs=out"),
             mentions("6 agree, 0 differ"));
  output_of("graphrun compare m.yaml -i in/b.json --config outputs=out");
}

TEST_CASE_METHOD(Shell, "state whose size follows a symbol is made again for each size") {
  const std::string model =
      "inputs: {x: 'float32[N]'}\nparams: {w: {shape: [N], init: ones}}\noutputs: {y: x @ w}\n";
  write("m.yaml", model);
  output_of("graphrun compare m.yaml --dim N=2,3");
  write("bad_queue.yaml", model + "queues: {q: {like: missing}}");
  check_fails("graphrun compare bad_queue.yaml --dim N=2 --trials 3", 2, "3 could not run");
}

TEST_CASE_METHOD(Shell, "a mismatch is named, listed by layer, and reduced to a failing test") {
  write("m.yaml", kShiftModel);
  write("other.json", R"({"shift": 1.5})");
  const std::string command = "graphrun compare m.yaml -i x=[1,2] --config weights=other.json";
  check_fails(command, 1, "first diverges at m.yaml:6: b = a + shift");
  check_fails(command + " --layers", 1, "b      0.5      0.167    2        m.yaml:6");
  const DataNode row = sh(command + " --output y --jsonl").json();
  CHECK_FALSE(row.get("ok").boolean("ok"));
  CHECK(row.get("mismatches").integer("mismatches", 0) == 2);
  CHECK(row.get("max_abs").text("max_abs") == "5.25");
  CHECK(row.get("error").is_null());
  output_of(command + " --atol y=6");
  check_fails(command + " --atol 6 --atol yy=1", 2, "no output has that name");
  check_fails(command + " --reduce small.yaml", 1, "with 1 statement");
  check_fails("rm m.yaml other.json; graphrun test small.yaml", 1, "output 'b': 2 of 2");
}

TEST_CASE_METHOD(Shell, "a broken model or input is one row, and the batch goes on") {
  write("m.yaml", kShiftModel);
  write("broken.yaml", "nodes: [");
  write("in/1.json", R"({"x": [[1]]})");
  write("in/2.npz", "PK");
  write("in/10.json", R"({"x": [1]})");
  const std::string command =
      "graphrun compare broken.yaml m.yaml --input-dir in --config mode=graph";
  CHECK(output_of(command + " --jsonl | cut -d, -f1,2,5") ==
        R"({"model": "broken.yaml", "input": null, "ok": false
{"model": "m.yaml", "input": "1.json", "ok": false
{"model": "m.yaml", "input": "2.npz", "ok": false
{"model": "m.yaml", "input": "10.json", "ok": true
{"model": "m.yaml", "input": "10.json", "ok": true
)");
  check_fails(command, 2, "must have the shape [N]");
  check_fails("graphrun compare m.yaml --dim N=10000000,1 --max-memory 1M", 3,
              "6 agree, 0 differ, 1 could not run");
}

TEST_CASE_METHOD(Shell, "compare holds one model against another, and refuses wrong flags") {
  write("m.yaml", kScaleModel);
  write("same.yaml", "inputs: [x]\noutputs: {y: x + x + 1}");
  write("renamed.yaml", "inputs: [x]\noutputs: {z: x}");
  const std::string command = "graphrun compare m.yaml -i x=[1] ";
  output_of(command + "--config model=same.yaml");
  check_fails(command + "--config model=renamed.yaml", 1, "it is missing from");
  check_fails(command + "--config colour=red", 2, "unknown key 'colour'");
  check_fails(command + "--config outputs=nowhere", 2, "no such folder");
  check_fails(command + "--device cuda:99", 3, "error");
  check_fails(command + "--csv --jsonl", 2, "choose one");
  check_fails(command + "--reduce small.npz", 2, "must end in .yaml");
}

TEST_CASE_METHOD(Shell, "diff holds the second file against the first") {
  write("a.json", R"({"y": [1.0, 2.0], "n": [1]})");
  write("b.json", R"({"n": [1], "y": [1.0, 2.5]})");
  write("lone.json", "[1.0, 2.0]");
  check_fails("graphrun diff a.json b.json", 1, "at [1] got 2.5, want 2.0");
  output_of("graphrun diff a.json b.json --rtol y=0.25");
  output_of("graphrun diff lone.json lone.json");
  check_fails("graphrun diff a.json missing.npz", 2, "missing.npz");
}

TEST_CASE_METHOD(Shell, "diff gives the true errors of another dtype, and none for another shape") {
  write("a.json", R"({"y": {"dtype": "float32", "value": [1, 2]}})");
  write("half.json", R"({"y": {"dtype": "float16", "value": [1, 2.5]}})");
  write("long.json", R"({"y": {"dtype": "float32", "value": [1, 2, 3]}, "z": 1})");
  check_fails("graphrun diff a.json half.json", 1, "max abs 0.5, max rel 0.25, worst at [1]");
  check_fails("graphrun diff a.json half.json --csv", 1, ",y,false,0.5,0.25,1,");
  check_fails("graphrun diff a.json half.json --html /dev/stdout", 1, "<b>0.5</b>largest");
  CHECK_THAT(sh("graphrun diff a.json long.json").out, !mentions("max abs"));
  CHECK(sh("graphrun diff a.json long.json --jsonl | grep -c '\"max_abs\": null'").out == "2\n");
  check_fails("graphrun diff a.json long.json --html /dev/stdout", 1, "<b>-</b>largest");
}

}  // namespace graphrun::cli
