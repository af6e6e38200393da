// Reads a value as what some use of it needs, or fails with what it is instead.
#pragma once

#include "engine/values/value.h"

namespace graphrun {

// Where a tensor is given for one of these, its value is used: a graph is then specialised on it.
int64_t to_integer(const Value& value);
double to_real(const Value& value);
// Tensors, wherever they stand in it, become numbers and nested tuples of them.
Value to_plain(const Value& value);

Scalar to_scalar(const Value& number);
// Python's truth of a value that is known before the run.
bool is_true(const Value& value);

// Whether it is a number, a range, or nested tuples of them.
bool is_plain_numbers(const Value& value);
// Whether all of its numbers keep their value in this dtype.
bool plain_fits(const Value& value, DType dtype);
// Converts as Cast does.
Array plain_array(const Value& value, DType dtype);

// A tensor, a parameter as it is now, plain numbers in their default dtype, or a tuple of these
// stacked.
Array to_array(const Value& value);

// The dtype in which tensors and plain numbers meet: the tensors', unless a number's kind is
// higher.
class Promotion {
 public:
  void add(const Value& value);
  DType dtype() const;

 private:
  void add(DType dtype) { tensors_ = tensors_ ? promote(*tensors_, dtype) : dtype; }

  std::optional<DType> tensors_;
  std::optional<NumberKind> plain_;
};

void require_tuple_length(int64_t length);

}  // namespace graphrun
