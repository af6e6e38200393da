// ONNX does not say which of its initialisers were trained, so that is judged from their uses,
// names and values.
#pragma once

#include "format/import/onnx/survey.h"

namespace graphrun::onnx {

// False for what training must leave alone: a statistic, a mask, an epsilon, a scale.
bool is_trained_weight(const Survey& survey, const std::string& name, const Tensor& value);

}  // namespace graphrun::onnx
