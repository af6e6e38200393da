#include "format/tensors/npy.h"

#include "format/testing/scratch_folder.h"

namespace graphrun {
namespace {

// Its elements are the bytes 0 to 47.
Tensor npy_with(const std::string& header) {
  std::string bytes = str(kNpyMagic, '\1', '\0', static_cast<char>(header.size()), '\0', header);
  for (char byte = 0; byte < 48; ++byte) {
    bytes += byte;
  }
  const ScratchFolder folder;
  return parse_npy(read_file(folder.write("a.npy", bytes)));
}

Tensor npy_of_descr(const std::string& descr) {
  return npy_with(str("{'descr': ", descr, ", 'fortran_order': False, 'shape': (1,)}"));
}

}  // namespace

// The wanted values in this file are what numpy.load gives.

TEST_CASE("an .npy header may be any Python literal") {
  const std::string header = GENERATE(
      as<std::string>(), "{'descr':'u1','fortran_order':True,'shape':(2,3)}",
      "{'descr': '|u1', 'fortran_order':\tTrue, 'shape': (2,\t3,), }\n",
      " {\"shape\" : ( 2 , 3 ) ,\r\n\"fortran_order\" :\n True , \"descr\" : \"B\"}",
      "{u'descr': u'uint8', u'fortran_order': True, u'shape': (2L, 3L)}",
      "{'''descr''': 'u' \"1\", r'fortran_order': (True), 'sh\\x61p\\145': ((0x2), +0b1_1)}",
      "({'descr': ('u1', ()), # 'shape': (6,), 'fortran_order': False\n"
      "'fortran_order': \\\nTrue, 'shape': (2, 0o3)})",
      "{'shape': (6,), 'fortran_order': False, 'descr': 'u1', 'fortran_order': True, "
      "'shape': (2, 3)}");
  INFO(header);
  const Tensor tensor = npy_with(header);
  CHECK(tensor.type() == TensorType(DType::UInt8, {2, 3}));
  CHECK(numbers_in(tensor) == std::vector<double>{0, 2, 4, 1, 3, 5});
}

TEST_CASE("an .npy header may spell its dtype in any of NumPy's ways") {
  const auto [descr, dtype] = GENERATE(table<std::string, DType>({{"float32", DType::Float32},
                                                                  {"=f4", DType::Float32},
                                                                  {"f4", DType::Float32},
                                                                  {"f", DType::Float32},
                                                                  {"single", DType::Float32},
                                                                  {"<1f4", DType::Float32},
                                                                  {"f04", DType::Float32},
                                                                  {"float", DType::Float64},
                                                                  {"<d", DType::Float64},
                                                                  {"e", DType::Float16},
                                                                  {"|b1", DType::Bool},
                                                                  {"?", DType::Bool},
                                                                  {"bool", DType::Bool},
                                                                  {"b", DType::Int8},
                                                                  {"i", DType::Int32},
                                                                  {"int", DType::Int64},
                                                                  {"l", DType::Int64},
                                                                  {"ushort", DType::UInt16},
                                                                  {"Q", DType::UInt64}}));
  INFO(descr);
  CHECK(npy_of_descr(str("'", descr, "'")).dtype() == dtype);
  CHECK(numbers_in(npy_of_descr("'>h'")) == std::vector<double>{1});
  CHECK(numbers_in(npy_of_descr("'<h'")) == std::vector<double>{256});
}

TEST_CASE("a size of -1 in an .npy header is as many as the file holds") {
  CHECK(npy_with("{'descr': 'i4', 'fortran_order': False, 'shape': (-1, 3)}").shape() ==
        Shape{4, 3});
  CHECK_THROWS_WITH(npy_with("{'descr': 'i4', 'fortran_order': False, 'shape': (-1, 5)}"),
                    mentions("cut off"));
}

TEST_CASE("an .npy header that cannot be trusted is refused") {
  const std::string descr = GENERATE("'2f4'", "'11f4'", "'f4,f4'", "'g'", "'F'", "'U1'", "''",
                                     "('f4', (2,))", "[('a', 'f4')]", "'f4", "f4");
  INFO(descr);
  CHECK_THROWS_AS(npy_of_descr(descr), Error);
  CHECK_THROWS_WITH(npy_with("{'descr': 'u1', 'fortran_order': 'True', 'shape': ()}"),
                    mentions("neither True nor False"));
  CHECK_THROWS_WITH(npy_with("{'descr': 'u1', 'fortran_order': True, 'shape': (2 3)}"),
                    mentions("damaged"));
  CHECK_THROWS_WITH(npy_with("{'descr': 'u1', 'shape': ()}"), mentions("no 'fortran_order'"));
  CHECK_THROWS_WITH(npy_with(std::string(250, '(')), mentions("too deeply"));
}

}  // namespace graphrun
