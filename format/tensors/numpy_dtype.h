// NumPy's spellings of dtypes.
#pragma once

#include <string>

#include "format/tensors/python_literal.h"
#include "kernels/support/error.h"
#include "kernels/tensor/dtype.h"

namespace graphrun {

// A tensor is whole, but of a kind that is not read, such as complex numbers or text.
class UnreadDType : public Error {
 public:
  using Error::Error;
};

struct NumpyDType {
  DType dtype;
  bool is_big_endian;
};

// From the `descr` of an .npy header. Throws UnreadDType.
NumpyDType read_numpy_descr(const PythonLiteral& descr);

// As NumPy writes it: "<f4".
std::string numpy_descr(DType dtype);

}  // namespace graphrun
