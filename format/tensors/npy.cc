#include "format/tensors/npy.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "format/tensors/numpy_dtype.h"

namespace graphrun {
namespace {

// It is a Python dictionary: {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }.
PythonLiteral parse_header(std::string_view text) {
  try {
    return parse_python_literal(text);
  } catch (const Error& error) {
    fail("the .npy header is damaged: ", error.what());
  }
}

const PythonLiteral& field(const PythonLiteral& header, std::string_view key) {
  const PythonLiteral* value = header.find(key);
  if (value == nullptr) {
    fail("the .npy header has no '", key, "'");
  }
  return *value;
}

bool is_in_fortran_order(const PythonLiteral& header) {
  const PythonLiteral& order = field(header, "fortran_order");
  if (order.kind != PythonLiteral::Kind::Bool && order.kind != PythonLiteral::Kind::Integer) {
    fail("'fortran_order' in the .npy header is neither True nor False");
  }
  return order.number != 0;
}

// One size may be negative, which writers of streams use for as many as the file holds.
Shape read_npy_shape(const PythonLiteral& header, int64_t stored_count) {
  using Kind = PythonLiteral::Kind;
  const PythonLiteral& sizes = field(header, "shape");
  const bool is_sequence = sizes.kind == Kind::Tuple || sizes.kind == Kind::List;
  Shape shape;
  for (const PythonLiteral& size : is_sequence ? sizes.items : std::vector{sizes}) {
    if (size.kind != Kind::Integer) {
      fail("the shape in the .npy header is damaged");
    }
    shape.push_back(std::max<int64_t>(size.number, -1));
  }
  if (std::ranges::count(shape, -1) == 1) {
    int64_t& open = *std::ranges::find(shape, -1);
    open = 1;
    open = divide_up(stored_count, std::max<int64_t>(element_count(shape), 1));
  }
  return shape;
}

Tensor with_bytes_swapped(const Tensor& tensor) {
  Tensor swapped(tensor.type());
  const int64_t width = size_of(tensor.dtype());
  const std::byte* from = tensor.buffer().get();
  for (int64_t at = 0; at < tensor.type().bytes(); at += width) {
    std::reverse_copy(from + at, from + at + width, swapped.buffer().get() + at);
  }
  return swapped;
}

Tensor from_fortran_order(const Tensor& tensor) {
  Shape strides = contiguous_strides(Shape(tensor.shape().rbegin(), tensor.shape().rend()));
  std::ranges::reverse(strides);
  Tensor result(tensor.type());
  const int64_t width = size_of(tensor.dtype());
  Shape point(strides.size());
  for (int64_t index = 0; index < tensor.count(); ++index) {
    const int64_t from =
        std::inner_product(point.begin(), point.end(), strides.begin(), int64_t{0});
    std::memcpy(&result.bytes()[index * width], &tensor.bytes()[from * width], width);
    next_point(point, tensor.shape());
  }
  return result;
}

}  // namespace

Tensor parse_npy(const FileBytes& bytes) {
  constexpr int64_t kLengthOffset = 8;
  if (!bytes.text().starts_with(kNpyMagic) || bytes.size < kLengthOffset + 4) {
    fail("it is not a .npy file, or it is cut off");
  }
  const uint64_t version = bytes.little_endian(kNpyMagic.size(), 1);
  if (version < 1 || version > 3) {
    fail("version ", version, " of the .npy format is not supported");
  }
  const int length_width = version == 1 ? 2 : 4;
  const auto header_size = static_cast<int64_t>(bytes.little_endian(kLengthOffset, length_width));
  const int64_t data_offset = kLengthOffset + length_width + header_size;
  if (data_offset > bytes.size) {
    fail("it is cut off inside its header");
  }
  const PythonLiteral header =
      parse_header(bytes.text().substr(data_offset - header_size, header_size));
  const auto [dtype, is_big_endian] = read_numpy_descr(field(header, "descr"));
  const TensorType type(dtype, read_npy_shape(header, (bytes.size - data_offset) / size_of(dtype)));
  if (type.bytes() > bytes.size - data_offset) {
    fail("it is cut off: ", type, " needs ", type.bytes(), " bytes, and it has ",
         bytes.size - data_offset);
  }
  Tensor tensor = bytes.tensor_at(data_offset, type);
  if (is_big_endian) {
    tensor = with_bytes_swapped(tensor);
  }
  return is_in_fortran_order(header) ? from_fortran_order(tensor) : tensor;
}

std::string npy_header(const TensorType& type) {
  constexpr int64_t kPrefixSize = 10;
  std::string header =
      str("{'descr': '", numpy_descr(type.dtype()), "', 'fortran_order': False, 'shape': (",
          join(type.shape()), type.rank() == 1 ? "," : "", "), }");
  const int64_t size = round_up(kPrefixSize + std::ssize(header) + 1, 64) - kPrefixSize;
  header.resize(size - 1, ' ');
  return str(kNpyMagic, '\1', '\0', static_cast<char>(size), static_cast<char>(size >> 8), header,
             "\n");
}

bool is_npy(const FileBytes& bytes) {
  return bytes.text().starts_with(kNpyMagic);
}

void write_npy(OutputFile& file, const NamedTensors& tensors) {
  file.write(npy_header(tensors.front().value.type()));
  file.write(tensors.front().value.bytes());
}

}  // namespace graphrun
