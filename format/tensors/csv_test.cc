#include "format/tensors/csv.h"

#include "format/tensors/tensor_file.h"
#include "format/testing/scratch_folder.h"

namespace graphrun {
namespace {

// "float32[2] 1.5 2.0"
std::string table_text(const Tensor& tensor) {
  std::string text = to_text(tensor.type());
  for (int64_t index = 0; index < tensor.count(); ++index) {
    text += " " + to_text(tensor.at(index), tensor.dtype());
  }
  return text;
}

// The tensor, or else the error.
std::string csv(const std::string& text, const std::string& columns = "",
                const TensorRequest& request = {}) {
  try {
    return table_text(parse_csv(text, "a.csv", columns, request));
  } catch (const Error& error) {
    return render(error);
  }
}

constexpr const char* kFlowers = "id,length,width,kind,label\n7,5.1,3.5,rose,0\n8,4.9,3,a b,2\n";

}  // namespace

TEST_CASE("a table reads the same however it was saved") {
  const std::string text = GENERATE(
      as<std::string>(), "1.5,2\n-3,40.25", "1.5, 2\r\n-3 ,\t40.25\r\n", "1.5,2\r-3,40.25\r",
      "1.5;2\n-3;40.25\n", "1,5;2\n-3;40,25\n", "1,5\t2\n-3\t40,25\n", "  1.5   2\n -3  40.25  \n",
      "1,5 2\n-3 40,25", "1.5|2\n-3|40.25", "\"1,5\",2\n-3,\"40,25\"",
      "\"1.5\",\"2\"\n\"-3\",\" 40.25 \"", "15e-1,+2\n\u22123,4.025E+01\n", "a,b\n1.5,2\n-3,40.25",
      "\xef\xbb\xbf"
      "1.5,2\n-3,40.25",
      "\"a\nb\",\"c \"\"d\"\"\"\n1.5,2\n-3,40.25", "sep=;\na;b\n1,5;2\n-3;40,25",
      "Results\n1.5,2\n\n-3,40.25\n\n\n", "Results,\n,\na,b\n1.5,2\n,\n-3,40.25\n,\n",
      "Sales, 2024\nBy: me\n\na,b\n1.5,2\n-3,40.25", "2024 results\na;b\n1.5;2\n-3;40.25",
      "The 2 runs of May\n1.5 2\n-3 40.25", "a,b\ncm,kg\n1.5,2\n-3,40.25",
      "# 2 rows\n1.5,2\n# 1,2\n-3,40.25", ",a,b\nx,1.5,2\ny,-3,40.25", ",0,1\n0,1.5,2\n1,-3,40.25",
      ",Unnamed: 0,a,b\n0,0,1.5,2\n1,1,-3,40.25", "1.5,2,\n-3,40.25,\n",
      "0,target\n1.5,2\n-3,40.25", ",Title,,\n,a,b,\n,1.5,2,\n,-3,40.25,\n", "#,b\n1.5,2\n-3,40.25",
      "a,1x1\n1.5,2\n-3,40.25", "\"a\" \"b\"\n\"1\" 1.5 2\n\"2\" -3 40.25\n");
  INFO(text);
  CHECK(csv(text) == "float32[2, 2] 1.5 2.0 -3.0 40.25");
}

TEST_CASE("what pandas and NumPy write is read") {
  const std::string name = GENERATE("pandas.csv", "pandas_german.csv", "pandas_utf16.tsv",
                                    "pandas_unnamed.csv", "numpy.txt");
  INFO(name);
  const auto read = [&](const std::string& columns) {
    return table_text(load_tensor({format_sample(name), columns}, {}));
  };
  CHECK(read("") == "float32[3, 2] 1.5 -2.0 0.25 1e-05 3.0 1200.0");
  const std::string first = name == "numpy.txt" ? "a" : name.ends_with("med.csv") ? "0" : "größe";
  CHECK(read(first) == "float32[3] 1.5 0.25 3.0");
}

TEST_CASE("columns are chosen by name, number and range") {
  CHECK(csv(kFlowers, "label") == "int64[2] 0 2");
  CHECK(csv(kFlowers, "Label") == "int64[2] 0 2");
  CHECK(csv("x,X\n1,2\n", "X") == "int64[1] 2");
  CHECK(csv(kFlowers, "-1") == "int64[2] 0 2");
  CHECK(csv(kFlowers, "4..") == "int64[2, 1] 0 2");
  CHECK(csv(kFlowers, "1..2") == "float32[2, 2] 5.1 3.5 4.9 3.0");
  CHECK(csv(kFlowers, "length..width") == csv(kFlowers, "1..2"));
  CHECK(csv(kFlowers, "label, ..0") == "int64[2, 2] 0 7 2 8");
  CHECK(csv("x,\"a..b, c\"\n1,2\n", "a..b, c") == "int64[1] 2");
  CHECK(csv("place,2019,2020\n1,2,3\n", "place") == "int64[1] 1");
  CHECK(csv("5.1,3.5,rose\n4.9,3,iris\n", "0..1") == "float32[2, 2] 5.1 3.5 4.9 3.0");
  CHECK(csv("rose,1\niris,2\n", "1") == "int64[2] 1 2");
  CHECK(csv("Title,\nname,n\nrose,1\niris,2\n", "n") == "int64[2] 1 2");
  CHECK_THAT(csv(kFlowers, "lable"), mentions("did you mean 'label'?"));
  CHECK_THAT(csv(kFlowers, "0..5"), mentions("its columns are 0..4"));
  CHECK_THAT(csv(kFlowers, "0:2"), mentions("as in 0..3"));
  CHECK_THAT(csv(kFlowers, "2..1"), mentions("backward"));
  CHECK_THAT(csv("1,2\n", "a"), mentions("no header"));
  CHECK_THAT(csv("a,a\n1,2\n", "a"), mentions("several columns"));
}

TEST_CASE("classes are numbered as they are listed") {
  CHECK(csv(kFlowers, "kind=a b,iris,rose") == "int64[2] 2 0");
  CHECK(csv("5.1,rose\n4.9,\"a,b\"\n", "-1=\"a,b\",rose") == "int64[2] 1 0");
  CHECK(csv("y\n1\n-1\n", "y=-1,1") == "int64[2] 1 0");
  CHECK(csv("kind\ndog\ncat\n", "kind=cat,dog") == "int64[2] 1 0");
  CHECK(csv("dog\nbig cat\n", "0=big cat,dog") == "int64[2] 1 0");
  CHECK(csv("file,kind\na.png,dog\n", "kind=cat,dog") == "int64[1] 1");
  CHECK_THAT(csv("dog\ncat\n"), mentions("list them, as in a.csv:0=cat,dog"));
  CHECK(csv("t=0,t=1\n5,6\n", "t=1") == "int64[1] 6");
  CHECK_THAT(csv(kFlowers, "kind"), mentions("list them: a.csv:kind=a b,rose"));
  CHECK_THAT(csv(kFlowers, "kind=rose"), mentions("row 3, column 'kind': 'a b' is none of"));
  CHECK_THAT(csv(kFlowers, "kind=rose,rose"), mentions("twice"));
  CHECK_THAT(csv(kFlowers, "kind="), mentions("names of classes"));
}

TEST_CASE("no row of a table is dropped or added silently") {
  CHECK_THAT(csv("a,b,s\n,,foo\n1,2,bar\n", "0..1"), mentions("row 2, column 'a': the cell is"));
  CHECK_THAT(csv("name,age\nbob,old\nann,3\n", "age"), mentions("row 2, column 'age': 'old'"));
  CHECK(csv("name,age\n,years\nann,3\n", "age") == "int64[1] 3");
  CHECK(csv("name,age\n(text),years\nann,3\n", "age") == "int64[1] 3");
  CHECK_THAT(csv("name,n\nann,3\nbob,4\nTotal,7\n", "n"), mentions("row 4 seems to hold totals"));
  CHECK_THAT(csv("2020,2021\n0.5,1.5\n"), mentions("header of years"));
  CHECK(csv("2020,2021\n5,15\n") == "int64[2, 2] 2020 2021 5 15");
  CHECK_THAT(csv("0,1,2\n" + repeated("0.5,1.5,1\n", 3)), mentions("header=False"));
  std::string counting = "0";
  for (int column = 1; column < 40; ++column) {
    counting += str(",", column);
  }
  CHECK_THAT(csv(counting + "\n" + repeated("0,", 39) + "255\n"), mentions("header=False"));
  CHECK(csv(counting + "\n" + counting, "-1") == "int64[2] 39 39");
}

TEST_CASE("a table takes the declared dtype and axes") {
  const auto as = [](const std::string& text, const Shape& shape) {
    return csv(text, "", {.dtype = DType::Int8, .declared_shape = shape});
  };
  CHECK(as("1\n2.0\n", {-1}) == "int8[2] 1 2");
  CHECK(as("1\n2\n", {-1, 1}) == "int8[2, 1] 1 2");
  CHECK(as("1\n2\n", {-1, -1}) == "int8[2, 1] 1 2");
  CHECK(as("1,2\n", {-1}) == "int8[2] 1 2");
  CHECK(as("1,2\n", {-1, 2}) == "int8[1, 2] 1 2");
  CHECK(as("7\n", {}) == "int8[] 7");
  CHECK(as("1,2,3,4\n", {-1, 2, 2}) == "int8[1, 2, 2] 1 2 3 4");
  CHECK(as("1,2,3\n4,5,6\n", {3, 2}) == "int8[2, 3] 1 2 3 4 5 6");
  CHECK_THAT(as("a\n1\n300\n", {-1}), mentions("row 3, column 'a': the value 300 does not fit"));
  CHECK(csv("9007199254740993\n") == "int64[1] 9007199254740993");
  CHECK(csv("0.1234567890123", "", {.dtype = DType::Float64}) == "float64[1] 0.1234567890123");
  CHECK(csv("True,FALSE\n") == "bool[1, 2] true false");
  CHECK(csv("nan,-Inf\nNaN,Infinity\n") == "float32[2, 2] nan -inf nan inf");
}

TEST_CASE("a bad cell is named by row and column, and never taken for a header") {
  CHECK_THAT(csv("a,b\n1,2\n\n3,\n"), mentions("a.csv:4:3: error: row 4, column 'b': the cell is"));
  CHECK_THAT(csv(kFlowers), mentions("row 2, column 'kind': 'rose' is not a number"));
  CHECK_THAT(csv("1,x,3\n4,5,6\n", "0"), mentions("row 1, column 1 (counting from 0): 'x'"));
  CHECK_THAT(csv("x,2,3\n4,5,6\n"), mentions("row 1, column 0"));
  CHECK_THAT(csv("1,2,3\n4,x,6\n"), mentions("row 2, column 1"));
  CHECK_THAT(csv(",2,3\n4,5,6\n"), mentions("row 1, column 0"));
  CHECK_THAT(csv("12%\n3\n"), mentions("'12%'"));
  CHECK_THAT(csv("a,b\nNA,NA\n1,2\n"), mentions("row 2"));
  CHECK_THAT(csv("a,b\n1,2\n#N/A,3\n"), mentions("row 3"));
  CHECK_THAT(csv("a\n1\n\"\"\n2\n"), mentions("row 3, column 'a': the cell is empty"));
  CHECK_THAT(csv("1,2\na,b\n3,4\n"), mentions("row 2"));
  CHECK_THAT(csv("a,b\n1,2\nTotal,2\n"), mentions("row 3"));
  CHECK_THAT(csv("1,2\n\"3,4\n5,6\n"), mentions("row 2"));
  CHECK_THAT(csv("1,2,3\n4,5\n"), mentions("row 2 has 2 cells, but the first row has 3"));
  CHECK_THAT(csv("1,2\n3,4,5\n"), mentions("row 2 has 3 cells"));
  CHECK_THAT(csv("a,b\n1,2,3\n"), mentions("the header has 2"));
  CHECK_THAT(csv("a,b\n"), mentions("no rows"));
  CHECK_THAT(csv("\n"), mentions("is empty"));
}

TEST_CASE("a table that could mean two things is refused, with the way out") {
  CHECK_THAT(csv("\"1,234\",5\n"), mentions("thousands"));
  CHECK_THAT(csv("1.234;2,5\n"), mentions("thousands"));
  CHECK_THAT(csv("1.234,5;2\n"), mentions("thousands"));
  CHECK(csv("1,234;5\n") == "float32[1, 2] 1.234 5.0");
  CHECK_THAT(csv("0,1\n0.5,2.0\n"), mentions("header=False"));
  CHECK(csv("0,1\n2,3\n") == "int64[2, 2] 0 1 2 3");
  CHECK_THAT(csv("price\n1,5\n2,25\n"), mentions(":decimal=comma for one, or :sep=comma for two"));
  CHECK(csv("price\n1,5\n2,25\n", "price") == "float32[2] 1.5 2.25");
  CHECK(csv("price\n1,5\n2\n") == "float32[2] 1.5 2.0");
  CHECK(csv("price\n1,5\n", "", {.declared_shape = Shape{-1}}) == "float32[1] 1.5");
  CHECK(csv("Title\n1,5\n", "", {.declared_shape = Shape{-1, 2}}) == "int64[1, 2] 1 5");
}

TEST_CASE("each refusal names the settings that settle it") {
  struct Reading {
    std::string setting;
    std::string result;
  };
  const auto [text, columns, one, other] =
      GENERATE(table<std::string, std::string, Reading, Reading>({
          {"\"1,234\",5\n",
           "",
           {"decimal=point", "int64[1, 2] 1234 5"},
           {"decimal=comma", "float32[1, 2] 1.234 5.0"}},
          {"a\tb\n-1,234\t5\n",
           "a",
           {"decimal=point", "int64[1] -1234"},
           {"decimal=comma", "float32[1] -1.234"}},
          {"1.234;2,500\n",
           "",
           {"decimal=point", "float32[1, 2] 1.234 2500.0"},
           {"decimal=comma", "float32[1, 2] 1234.0 2.5"}},
          {"x,2,3\n4,5,6\n",
           "1..2",
           {"header=yes", "int64[1, 2] 5 6"},
           {"header=no", "int64[2, 2] 2 3 5 6"}},
          {"0,1\n0.5,2.0\n",
           "",
           {"header=yes", "float32[1, 2] 0.5 2.0"},
           {"header=no", "float32[2, 2] 0.0 1.0 0.5 2.0"}},
          {"Rain\n2020,2021\n0.5,1.5\n",
           "1",
           {"header=yes", "float32[1] 1.5"},
           {"header=no", "float32[2] 2021.0 1.5"}},
          {"name,n\nann,3\nbob,4\nTotal,7\n\n# end\n",
           "n",
           {"totals=yes", "int64[2] 3 4"},
           {"totals=no", "int64[3] 3 4 7"}},
          {"price\n1,5\n2,25\n",
           "",
           {"decimal=comma", "float32[2] 1.5 2.25"},
           {"sep=comma", "int64[2, 2] 1 5 2 25"}},
      }));
  INFO(text);
  for (const Reading& reading : {one, other}) {
    CHECK_THAT(csv(text, columns), mentions(":" + reading.setting));
    CHECK(csv(text, columns.empty() ? reading.setting : columns + ":" + reading.setting) ==
          reading.result);
  }
}

TEST_CASE("a setting of a table holds where there is no doubt too") {
  CHECK(csv("1,2\n3,4\n", "header=yes") == "int64[1, 2] 3 4");
  CHECK(csv("2019,2020\n3,4\n", "header=yes:2020") == "int64[1] 4");
  CHECK(csv("a,b\n3,4\n", "header=yes") == "int64[1, 2] 3 4");
  CHECK(csv("rose,0,1\n5,3,4\n", "1..2:header=no") == "int64[2, 2] 0 1 3 4");
  CHECK_THAT(csv("a,b\n3,4\n", "header=no"), mentions("row 1, column 0"));
  CHECK(csv("cat\ndog\n", "0=cat,dog:header=yes") == "int64[1] 1");
  CHECK(csv("a,b\n1,2\nSum,2\n", "totals=yes") == "int64[1, 2] 1 2");
  CHECK_THAT(csv("a,b\n1,2\nTotal,2\n"), mentions(":totals=yes"));
  CHECK_THAT(csv("a,b\nx,2\nTotal,2\nMean,2\n", "b:totals=yes"), mentions("only the last row"));
  CHECK(csv("1.234,5;2.000.000\n", "decimal=comma") == "float32[1, 2] 1234.5 2000000.0");
  CHECK(csv("1,5\n2,25\n", "decimal=comma") == "float32[2] 1.5 2.25");
  CHECK(csv("\"1,234.5\"\n\"7\"\n", "decimal=point") == "float32[2] 1234.5 7.0");
  CHECK(csv("1 234,5\n", "sep=semicolon:decimal=comma") == "float32[1] 1234.5");
  CHECK_THAT(csv("1.5;2\n", "decimal=comma"), mentions("not a number with the decimal mark ','"));
  CHECK_THAT(csv("1,23;2\n", "decimal=point"), mentions("not a number with the decimal mark '.'"));
  CHECK_THAT(csv("1,2\n", "header=yes"), mentions("no rows"));
  CHECK_THAT(csv("1,2\n", "0:header=true"), mentions("write :header=yes or :header=no"));
  CHECK_THAT(csv("1,2\n", "header=no:header=yes"), mentions("contradicts"));
  CHECK(csv("t:1,b\n3,4\n", "t:1:totals=no") == "int64[1] 3");
}

TEST_CASE("a table is known without its extension, and written with no header") {
  const ScratchFolder folder;
  const auto read = [&](const std::string& text) {
    return table_text(load_archive(folder.write("data", text)).at(0).value);
  };
  CHECK(read("Run: 1st\na,b\n1,2\n") == "int64[1, 2] 1 2");
  CHECK(read("x:\n  - 1\n  - 2\n# end\n") == "int64[2] 1 2");
  CHECK(read("3\n") == "int64[] 3");
  const std::vector<Scalar> values = {0.1, -2.0, NAN, 1e-7};
  const Tensor tensor = Tensor::of({DType::Float32, {2, 1, 2}}, values);
  save_tensors(folder / "a.csv", {{"y", tensor}});
  CHECK(folder.read("a.csv") == "0.1,-2.0\nnan,1e-07\n");
  save_tensors(folder / "a.TSV", {{"y", tensor.cast(DType::Bool)}});
  CHECK(folder.read("a.TSV") == "1\t1\n1\t1\n");
  CHECK_THROWS_WITH(save_tensors(folder / "a.csv", {{"a", tensor}, {"b", tensor}}),
                    mentions("can hold one tensor"));
}

}  // namespace graphrun
