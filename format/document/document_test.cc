#include "format/document/document.h"

#include "format/testing/scratch_folder.h"

namespace graphrun {
namespace {

DataNode yaml(const std::string& text) {
  return parse_document(text, "m.yaml");
}

DataNode json(const std::string& text) {
  return parse_document(text, "m.JSON");
}

std::string yaml_error(const std::string& text) {
  return error_of([&] { yaml(text).entries("it"); });
}

std::string json_error(const std::string& text) {
  return error_of([&] { json(text).entries("it"); });
}

Scalar number_of(const DataNode& node) {
  REQUIRE(node.number() != nullptr);
  return node.number()->value;
}

}  // namespace

TEST_CASE("scalars are resolved by YAML 1.2") {
  CHECK(number_of(yaml("010")) == Scalar(int64_t{10}));
  CHECK(number_of(yaml("0o10")) == Scalar(int64_t{8}));
  CHECK(number_of(yaml("0x1F")) == Scalar(int64_t{31}));
  CHECK(number_of(yaml("1e-3")) == Scalar(0.001));
  CHECK(number_of(yaml("1e999")) == Scalar(HUGE_VAL));
  CHECK(number_of(yaml("-.inf")) == Scalar(-HUGE_VAL));
  CHECK(number_of(yaml("-9223372036854775808")) == Scalar(INT64_MIN));
  CHECK(number_of(yaml("18446744073709551615")) == Scalar(UINT64_MAX));
  CHECK(number_of(yaml("True")) == Scalar(true));
  for (const char* text :
       {"y", "n", "on", "off", "no", "'1'", "\"true\"", "!!str 5", "1.2.3", "1e"}) {
    CHECK(yaml(text).is_text());
  }
}

TEST_CASE("keys are always text") {
  const DataNode document = yaml("{null: 1, true: 2, 010: 3, 1.50: 4}");
  for (const char* key : {"null", "true", "010", "1.50"}) {
    CHECK(document.find(key) != nullptr);
  }
}

TEST_CASE("a file reads the same however an editor saved it") {
  using namespace std::string_literals;
  const std::string text =
      GENERATE("a: é\n"s,
               "\xef\xbb\xbf"
               "a: é\r\n"s,
               "---\na: é\n...\n"s, "%YAML 1.2\n---\na: é\n---\n"s,
               "\xff\xfe"
               "a\0:\0 \0\xe9\0"s,
               "\xfe\xff\0a\0:\0 \0\xe9"s, "a\0:\0 \0\xe9\0"s, R"({"a": "\u00e9"})"s);
  CHECK(yaml(text).get("a").text("a") == "é");
  CHECK(yaml("\xff\xfe\x3d\xd8\x00\xde"s).text("it") == "😀");
}

TEST_CASE("written keys win over merged ones, and earlier mappings over later") {
  const DataNode merged =
      yaml("x: &x {a: 1, b: 1}\ny: &y {b: 2, c: 2}\nz: {<<: [*x, *y], a: 3}").get("z");
  CHECK(merged.entries("z").size() == 3);
  CHECK(merged.get("a").text("a") == "3");
  CHECK(merged.get("b").text("b") == "1");
  CHECK(merged.get("c").text("c") == "2");
}

TEST_CASE("what yaml-cpp would misread is refused") {
  CHECK_THAT(yaml_error("a: 1\nb: 2\na: 3"),
             mentions("m.yaml:3:1: error: the key 'a' is repeated"));
  CHECK_THAT(yaml_error("a: 1\n---\nb: 2"), mentions("second document"));
  CHECK_THAT(yaml_error("a: \"open\n"), mentions("never closed"));
  CHECK_THAT(yaml_error("a: &a [*a]"), mentions("cycle"));
  CHECK_THAT(yaml_error(","), mentions("stray comma"));
  CHECK_THAT(yaml_error("a: caf\xe9"), mentions("save the file as UTF-8"));
  CHECK_THAT(yaml_error("a: 1\n\4b: 2"), mentions("not a text file"));
}

TEST_CASE("a mistake in YAML comes with its fix") {
  CHECK_THAT(yaml_error("a:\n\t- x\n\t- y\nb: 1"), mentions("use spaces"));
  CHECK_THAT(yaml_error("a:\n\tb: 1\n\tc: 2"), mentions("use spaces"));
  CHECK_THAT(yaml_error("a:\n  b: 1\n\tc: 2"), mentions("use spaces"));
  CHECK_THAT(yaml_error("a:\n\u00a0\u00a0b: 1"), mentions("2:1: error: this is a no-break space"));
  CHECK_THAT(yaml_error("a:\u00a0x\nb: 1"), mentions("1:3: error: this is a no-break space"));
  CHECK_THAT(yaml_error("```yaml\na: 1\n```"), mentions("Markdown"));
  CHECK_THAT(yaml_error("“a”: 1"), mentions("smart"));
  CHECK_THAT(yaml_error("a: [f(a, b), c]"), mentions(R"-(quotes: "f(a, b)")-"));
  CHECK_THAT(yaml_error("a: {t: float32[2, 3]}"), mentions(R"(quotes: "float32[2, 3]")"));
  CHECK_THAT(yaml_error("a: [y, x[:, 1] + 2]"), mentions(R"(quotes: "x[:, 1] + 2")"));
  CHECK_THAT(yaml_error("a: x[1: 3]"), mentions(R"(quotes: "x[1: 3]")"));
  CHECK(yaml("a: [f(x), (a + b) / 2]").get("a").items("a").size() == 2);
  CHECK(yaml("a:\t1\nb: |\n  x\n  \ty\n").get("b").text("b") == "x\n\ty\n");
}

TEST_CASE("nesting and aliases have limits") {
  CHECK(yaml(repeated("[", 256) + repeated("]", 256)).is_list());
  CHECK_THAT(yaml_error("a: " + repeated("[", 20000)), mentions("limit of 256"));
  CHECK_THAT(json_error(repeated("[", 20000)), mentions("limit of 256"));
  std::string laughs = "a0: &a0 [1]\n";
  std::string tower = laughs;
  for (int level = 1; level < 300; ++level) {
    const std::string below = str("*a", level - 1);
    laughs += str("a", level, ": &a", level, " [", below, ", ", below, "]\n");
    tower += str("a", level, ": &a", level, " [", below, "]\n");
  }
  CHECK_THAT(yaml_error(laughs), mentions("10 million"));
  CHECK_THAT(yaml_error(tower), mentions("limit of 256"));
}

TEST_CASE("JSON keeps its order, its places and Python's non-finite numbers") {
  const DataNode document = json("{\"z\": [NaN, -Infinity],\n \"a\": \"NaN \\\" Infinity\"}");
  CHECK(document.entries("it")[0].key == "z");
  CHECK(std::isnan(scalar_as<double>(number_of(document.get("z").items("z")[0]))));
  CHECK(number_of(document.get("z").items("z")[1]) == Scalar(-HUGE_VAL));
  CHECK(document.get("a").text("a") == "NaN \" Infinity");
  CHECK(document.get("a").span().file_and_line() == "m.JSON:2");
  CHECK(json("18446744073709551616").number()->is_oversized);
}

TEST_CASE("bad JSON is reported at its place") {
  CHECK_THAT(json_error(R"({"a": 1, "a": 2})"), mentions("1:10: error: the key 'a' is repeated"));
  CHECK_THAT(json_error("{\"a\": 1,\n}"), mentions("2:1: error: invalid JSON"));
  CHECK_THAT(json_error(R"({"a": [1, )"), mentions("cut off"));
  CHECK_THAT(json_error("{“a”: 1}"), mentions("smart"));
  CHECK_THAT(json_error("[1, ]"), mentions("remove the comma"));
  CHECK_THAT(json_error("// x\n[1]"), mentions("no comments"));
  CHECK_THAT(json_error("[1NaN]"), mentions("not a number"));
  CHECK_THAT(json_error(""), mentions("empty"));
}

}  // namespace graphrun
