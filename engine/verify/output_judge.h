// Holds a model's outputs against wanted ones, each with its own tolerance.
#pragma once

#include <string>
#include <vector>

#include "format/suite.h"

namespace graphrun {

// One line for each thing that is wrong.
using Problems = std::vector<std::string>;

struct Tolerances {
  ToleranceSetting rtol;
  ToleranceSetting atol;
};

class OutputJudge {
 public:
  // What `overrides` sets wins over the case.
  OutputJudge(const TestCase& test, Tolerances overrides)
      : own_{test.rtol, test.atol}, overrides_(std::move(overrides)) {}

  // Outputs that are not wanted are not checked.
  Problems compare_some(const NamedTensors& outputs, const NamedTensors& wanted) const;
  Problems compare_all(const NamedTensors& outputs, const NamedTensors& wanted) const;

 private:
  Tolerances own_;
  Tolerances overrides_;
};

// Null if there is none of that name.
const Tensor* tensor_named(const NamedTensors& tensors, const std::string& name);

}  // namespace graphrun
