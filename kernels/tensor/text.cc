#include "kernels/tensor/text.h"

#include "kernels/tensor/scalar.h"

namespace graphrun {

std::string to_text(double number) {
  return to_text(Scalar(number), DType::Float64);
}

}  // namespace graphrun
