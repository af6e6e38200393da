#include "format/loading/arguments.h"

#include "format/testing/scratch_folder.h"

namespace graphrun {
namespace {

std::string type_of_input(const std::string& argument) {
  return to_text(
      realize_alone(parse_input_arguments({argument}).at(0).value, {"input", "x"}).type());
}

template <typename T>
T constant(const std::string& argument) {
  return std::get<T>(
      std::get<syntax::Literal>(parse_constant_arguments({argument}).at(0).value.form).value);
}

}  // namespace

TEST_CASE("an input is a literal, an init or a file, perhaps behind a type") {
  CHECK(type_of_input("x=[[1,2],[3,4]]") == "int64[2, 2]");
  CHECK(type_of_input("x=-inf") == "float32[]");
  CHECK(type_of_input("x=true") == "bool[]");
  CHECK(type_of_input("x=uint8:[1, 2]") == "uint8[2]");
  CHECK(type_of_input("x=float16[2,3]:normal(0, 0.5)") == "float16[2, 3]");
  const ScratchFolder folder;
  const std::string path = folder.write("a=b:c.json", R"({"x": [1.5], "in:0": [[2]]})");
  CHECK(type_of_input("x=" + path) == "float32[1]");
  CHECK(type_of_input("x=int8:" + path + ":in:0") == "int8[1, 1]");
  CHECK(parse_input_arguments({path, "x=2"}).size() == 2);
}

TEST_CASE("a file wins over what its name looks like") {
  const std::string name = GENERATE("ones (1).csv", "1,2.csv", "[old].csv", "2024.csv");
  const ScratchFolder folder;
  folder.write(name, "a,b\n1,2\n");
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  const std::string type = type_of_input("x=" + name + ":b");
  std::filesystem::current_path(before);
  CHECK(type == "int64[1]");
}

TEST_CASE("a bad input says what is wrong") {
  CHECK_THROWS_WITH(type_of_input("x=normal.npy"), mentions("input 'x': cannot read 'normal.npy'"));
  CHECK_THROWS_WITH(type_of_input("x=randn"), mentions("init such as normal"));
  CHECK_THROWS_WITH(type_of_input("x=1,2"), mentions("square brackets"));
  CHECK_THROWS_WITH(type_of_input("x="), mentions("expected values"));
  CHECK_THROWS_WITH(type_of_input("=1"), mentions("NAME=SOURCE"));
}

TEST_CASE("a constant is plain data") {
  CHECK(constant<int64_t>("n=-3") == -3);
  CHECK(constant<DType>("t=float16") == DType::Float16);
  CHECK(constant<std::string>("s=a: b=c") == "a: b=c");
  CHECK(constant<std::string>("s='3'") == "3");
  for (const char* list : {"axes=[0, none]", "axes=(0, -1)"}) {
    CHECK(std::get<syntax::Tuple>(parse_constant_arguments({list}).at(0).value.form).items.size() ==
          2);
  }
  CHECK_THROWS_WITH(parse_constant_arguments({"n"}), mentions("NAME=VALUE"));
}

}  // namespace graphrun
