#include "format/npy.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <numeric>

#include "kernels/tensor/error.h"

namespace graphrun {
namespace {

// NumPy has no bfloat16, and saves that of ml_dtypes as two opaque bytes.
std::string type_code(DType dtype) {
  if (dtype == DType::Bool) {
    return "b1";
  }
  if (dtype == DType::BFloat16) {
    return "V2";
  }
  return str(is_float(dtype) ? "f" : is_unsigned(dtype) ? "u" : "i", size_of(dtype));
}

// The header is a Python dictionary: {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }.
// Returns what follows a key.
std::string_view field(std::string_view header, std::string_view key) {
  const size_t colon = header.find(':', header.find(key));
  const size_t value = header.find_first_not_of(": ", colon);
  if (value == std::string_view::npos) {
    fail("the .npy header has no '", key, "'");
  }
  return header.substr(value);
}

std::string_view read_descr(std::string_view header) {
  const std::string_view value = field(header, "descr");
  if (value.starts_with('[')) {
    fail("it is an array of records; save each field as an array of its own");
  }
  return value.substr(1, value.find(value.front(), 1) - 1);
}

DType dtype_of_descr(std::string_view descr) {
  const std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
  if (code.starts_with('O')) {
    fail("it is an array of Python objects, which is a pickle, and pickles are refused");
  }
  for (DType dtype : kAllDTypes) {
    if (type_code(dtype) == code) {
      return dtype;
    }
  }
  fail("its NumPy dtype '", descr.substr(0, 20),
       "' is not supported; use bools, integers or floats");
}

Shape read_npy_shape(std::string_view header) {
  std::string_view rest = field(header, "shape");
  Shape shape;
  while (!rest.starts_with(')')) {
    // Python 2 wrote an L after each size.
    if (rest.find_first_of("(, L") == 0) {
      rest.remove_prefix(1);
      continue;
    }
    const std::from_chars_result parsed =
        std::from_chars(rest.data(), rest.data() + rest.size(), shape.emplace_back());
    if (parsed.ec != std::errc{}) {
      fail("the shape in the .npy header is damaged, or past the limit of int64");
    }
    rest.remove_prefix(parsed.ptr - rest.data());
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
  const std::string_view header = bytes.text().substr(data_offset - header_size, header_size);
  const std::string_view descr = read_descr(header);
  const TensorType type(dtype_of_descr(descr), read_npy_shape(header));
  if (type.bytes() > bytes.size - data_offset) {
    fail("it is cut off: ", type, " needs ", type.bytes(), " bytes, and it has ",
         bytes.size - data_offset);
  }
  Tensor tensor = bytes.tensor_at(data_offset, type);
  if (descr.starts_with('>')) {
    tensor = with_bytes_swapped(tensor);
  }
  return field(header, "fortran_order").starts_with("True") ? from_fortran_order(tensor) : tensor;
}

std::string npy_header(const TensorType& type) {
  constexpr int64_t kPrefixSize = 10;
  std::string header = str("{'descr': '", size_of(type.dtype()) == 1 ? "|" : "<",
                           type_code(type.dtype()), "', 'fortran_order': False, 'shape': (",
                           join(type.shape()), type.rank() == 1 ? "," : "", "), }");
  const int64_t size = round_up(kPrefixSize + std::ssize(header) + 1, 64) - kPrefixSize;
  header.resize(size - 1, ' ');
  return str(kNpyMagic, '\1', '\0', static_cast<char>(size), static_cast<char>(size >> 8), header,
             "\n");
}

}  // namespace graphrun
