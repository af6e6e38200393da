// Primitives that read and write at computed positions. An index has the shape of the elements
// that move, mostly by a broadcast that is never stored, so batch axes need no special form.
#pragma once

#include "engine/primitives/linear.h"

namespace graphrun {

class CheckIndex final : public Primitive {
 public:
  // Where negative indices are errors too, they come `is_shifted` down by `size`.
  CheckIndex(int64_t size, bool is_shifted) : size_(size), is_shifted_(is_shifted) {}

  int64_t size() const { return size_; }
  bool is_shifted() const { return is_shifted_; }

  std::string text() const override;
  Types result_types(const Types& inputs) const override;
  std::vector<Batched> batch(const Batch& batch, const std::vector<Batched>& inputs) const override;

 private:
  int64_t size_;
  bool is_shifted_;
};

// (index, table)
class Gather final : public Linear {
 public:
  explicit Gather(int axis) : axis_(axis) {}

  int axis() const { return axis_; }

  std::string text() const override;
  Types result_types(const Types& inputs) const override;
  Tangents add_vjp(const Application& at, Tangents&& cotangents, const Flags& wanted,
                   Tangents& sums) const override;

 private:
  Array transposed(const Application& at, const Array& cotangent, size_t input) const override;
  Array with_batch_axis(const Arrays& inputs) const override;

  int axis_;
};

// (index, updates, target)
class ScatterInto final : public Linear {
 public:
  ScatterInto(int axis, bool accumulates) : axis_(axis), accumulates_(accumulates) {}

  int axis() const { return axis_; }
  bool accumulates() const { return accumulates_; }

  std::string text() const override;
  Types result_types(const Types& inputs) const override;

 private:
  Array transposed(const Application& at, const Array& cotangent, size_t input) const override;
  Array with_batch_axis(const Arrays& inputs) const override;

  int axis_;
  bool accumulates_;
};

// The int32 positions that sort the last axis. Only the first `needed` are sure to be in order.
class SortOrder final : public Primitive {
 public:
  SortOrder(bool descending, int64_t needed) : descending_(descending), needed_(needed) {}

  bool descending() const { return descending_; }
  int64_t needed() const { return needed_; }

  std::string text() const override;
  Types result_types(const Types& inputs) const override;
  std::vector<Batched> batch(const Batch& batch, const std::vector<Batched>& inputs) const override;

 private:
  bool descending_;
  int64_t needed_;
};

}  // namespace graphrun
