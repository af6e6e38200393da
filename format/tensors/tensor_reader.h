// The three ways to write a tensor, from the nodes of a document.
#pragma once

#include "format/document/document.h"
#include "format/tensors/tensor_spec.h"
#include "format/text/excerpt.h"

namespace graphrun {

// Bare values, a type, or a mapping, which may have `extra_keys` too.
TensorSpec read_tensor(const DataNode& node, DataNode::Keys extra_keys = {});
std::vector<Named<TensorSpec>> read_named_tensors(const DataNode& mapping, std::string_view what);

DType read_dtype(const DataNode& node);
std::vector<Formula> read_shape(const DataNode& node);

// `float32[N, 4]`, `float16` or `any`.
TensorSpec parse_type(const Excerpt& excerpt);

// `zeros`, `normal(0, 0.02)` and so on.
Initializer parse_initializer(const Excerpt& excerpt);
std::string initializer_text(const Initializer& initializer);
bool names_initializer(std::string_view text);

}  // namespace graphrun
