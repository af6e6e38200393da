#include <unistd.h>

#include "cli/testing.h"

namespace graphrun::cli {

TEST_CASE_METHOD(Shell, "a model and its inputs may have any name, encoding and locale") {
  const std::string model =
      "---\r\ninputs: {größe: 'float32[N]'}\r\noutputs: {結果: größe / 2}\r\n...\r\n";
  write("Mes modèles/m 1.YML", "\xef\xbb\xbf" + model);
  write("in.json", "{\"größe\": [1.5]}\r\n");
  output_of("iconv -f UTF-8 -t UTF-16 in.json >'Mes modèles/IN.JSON'");
  const std::string locale = GENERATE("C", "C.UTF-8", "de_DE.UTF-8", "no_SUCH.locale");
  const std::string run = str("LC_ALL=", locale, " graphrun run ");
  const std::string wanted = "結果: float32[1] = [0.75]\n";
  CHECK(output_of(run + "Mes*/*.YML -i Mes*/IN.JSON") == wanted);
  CHECK(output_of("cat Mes*/*.YML | " + run + "- -i <(cat Mes*/IN.JSON)") == wanted);
}

TEST_CASE_METHOD(Shell, "one table on a pipe feeds several inputs, and an output becomes a table") {
  write("m.yaml",
        "inputs:\n  x: float32[N, 2]\n  y: int32[N, 1]\noutputs:\n  z: x * Cast(y, float32)\n");
  write("a.csv", "Flowers;;\r\na;b;label\r\n0,5;2;3\r\n1;-1,5;2\r\n");
  output_of("cat a.csv | graphrun run m.yaml -i x=-:0..1 -i y=-:label -o z.csv");
  CHECK(read("z.csv") == "1.5,6.0\n2.0,-3.0\n");
  CHECK_THAT(output_of("cat a.csv | graphrun show -"), mentions("float32[2, 3]"));
  check_fails("graphrun run m.yaml -i x=a.csv:a,b -i y=a.csv:a", 2,
              "a.csv:3:1: error: row 3, column 'a': the value 0,5 does not fit int32");
}

TEST_CASE_METHOD(Shell, "parameters may each name a member of one archive") {
  write("w.yaml", "{params: {a: 1.0, b: 2.0}, outputs: [a]}");
  write("m.yaml", "{params: {a: {file: w.npz}, c: {file: w.npz, key: b}}, outputs: {y: a - c}}");
  output_of("graphrun run w.yaml --save-params w.npz");
  CHECK(output_of("graphrun run m.yaml") == "y: float32[] = -1.0\n");
  check_fails("graphrun run w.npz", 2, "holds tensors, not a model");
  write("w.npz", "version https://git-lfs.github.com/spec/v1\noid sha256:4d\nsize 9\n");
  check_fails("graphrun run w.yaml --weights w.npz", 2, "Git LFS pointer");
}

TEST_CASE_METHOD(Shell, "runs that read and write one file at once each see it whole") {
  write("m.yaml", "inputs: {x: float32}\noutputs: {x: x * 0 + 7, total: ReduceSum(x)}");
  output_of("graphrun run m.yaml -i 'x=float32[100000]:7' -o a.safetensors");
  const std::string totals = output_of(
      "for i in 1 2 3 4 5 6; do graphrun run m.yaml -i x=a.safetensors -o a.safetensors & done "
      "2>&1 | grep -v '^x: '");
  CHECK(totals == repeated("total: float32[] = 700000.0\n", 6));
  CHECK(file_count() == 2);
}

TEST_CASE_METHOD(Shell, "a read-only folder is exit 3, and keeps its files") {
  write("m.yaml", kScaleModel);
  write("out/y.npy", "old");
  // Root may write anywhere, unless it gives that right up.
  const std::string as_user = geteuid() == 0 ? "setpriv --bounding-set=-dac_override " : "";
  check_fails(str("chmod a-w out; ", as_user, "graphrun run m.yaml -i x=[1] -o out/y.npy"), 3,
              "cannot write 'out/y.npy': Permission denied");
  CHECK(read("out/y.npy") == "old");
  output_of("chmod u+w out");
}

}  // namespace graphrun::cli
