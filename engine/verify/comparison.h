// Holds one tensor against another.
#pragma once

#include <optional>
#include <string>

#include "kernels/tensor/tensor.h"

namespace graphrun {

// An element passes if abs(got - want) <= atol + rtol * abs(want). What is not set has the
// default of the dtype.
struct Tolerance {
  std::optional<double> rtol;
  std::optional<double> atol;
};

struct TensorComparison {
  int64_t mismatches = 0;
  // Over the elements that are finite on both sides.
  double max_abs = 0;
  double max_rel = 0;
  // What differs and where it is worst; empty if the tensors agree.
  std::string problem;

  bool agrees() const { return problem.empty(); }
};

// Dtypes and shapes must be equal. Integers and bools compare exactly, NaN equals NaN, and an
// infinity equals only itself.
TensorComparison compare_tensors(const Tensor& got, const Tensor& want, const Tolerance& tolerance);

}  // namespace graphrun
