// What lowering knows of an ONNX value, and how statements write it.
#pragma once

#include "format/import/onnx/messages.h"

namespace graphrun::onnx {

// An integer or bool that is plain when the model is compiled, such as `x.shape[0] * 2`.
struct Size {
  std::string text;
  std::optional<int64_t> value;
  bool is_compound = false;
  bool is_never_negative = false;

  static Size of(int64_t number) { return {str(number), number, false, number >= 0}; }
  std::string as_operand() const { return is_compound ? str("(", text, ")") : text; }
};

using Sizes = std::vector<Size>;

struct Term {
  // As a tensor: a name or a call.
  std::string text;
  // As plain values, if it can be written so.
  std::string plain;
  std::optional<int> rank;
  // Whether it has a value when the model is compiled.
  bool is_static = false;
  std::optional<Tensor> constant;
  // The elements of a plain int64 or bool of rank 0 or 1, if their number is known.
  std::optional<Sizes> sizes;
  bool is_bool = false;
  bool is_parameter = false;
  // What is not supported about it. It is reported at the node that reads it.
  std::string problem;
  // Whether it is a softmax, or a reduction that keeps its axis, along the last axis alone.
  bool is_along_last_axis = false;
  // What made it.
  const Node* node = nullptr;
  std::vector<const Term*> inputs;

  const std::string& plain_or_text() const { return plain.empty() ? text : plain; }
  bool is_plain_scalar() const { return !plain.empty() && rank == 0; }
  // Beside a tensor, whose dtype a plain number takes.
  std::string as_operand() const;
  // Where one integer is wanted, which exporters also give as a vector.
  std::string as_integer() const;
  // If it is a constant with one element.
  std::optional<double> number() const;
  // If it is made of integers that are all known.
  std::optional<Shape> integers() const;
};

// Whether a constant is short enough to be written out.
bool is_writable(const Tensor& tensor, int64_t most_elements);
Term written_constant(const Tensor& tensor);
Term sizes_term(Sizes sizes, int rank, bool is_bool = false);
// Plain values of a number that is not known, such as `x.shape`.
Term shape_term(std::string plain);

std::string list_text(const Sizes& sizes);

}  // namespace graphrun::onnx
