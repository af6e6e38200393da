// Primitives that are linear in each of their two inputs.
#pragma once

#include "engine/graph/primitive.h"
#include "kernels/device/kernel.h"

namespace graphrun {

class Bilinear : public Primitive {
 public:
  Tangents jvp(const Application& at, const Tangents& tangents) const final;
  Tangents vjp(const Application& at, const Tangents& cotangents, const Flags& wanted) const final;

 protected:
  // The cotangent of one input, given the other input.
  virtual Array transposed(const Array& cotangent, size_t input, const Array& other) const = 0;
};

// [batch..., m, k] by [batch..., k, n].
class MatrixProduct final : public Bilinear {
 public:
  std::string text() const override { return "matmul"; }
  Types result_types(const Types& inputs) const override;
  std::vector<Batched> batch(const Batch& batch, const std::vector<Batched>& inputs) const override;

 private:
  Array transposed(const Array& cotangent, size_t input, const Array& other) const override;
};

// Any of the three forms of a Convolution; each is differentiated by the other two.
class Convolve final : public Bilinear {
 public:
  explicit Convolve(Convolution form) : form_(std::move(form)) {}

  const Convolution& form() const { return form_; }

  std::string text() const override { return kernel_text(form_); }
  Types result_types(const Types& inputs) const override;
  std::vector<Batched> batch(const Batch& batch, const std::vector<Batched>& inputs) const override;

 private:
  Array transposed(const Array& cotangent, size_t input, const Array& other) const override;
  // Which of the three tensors an input is.
  Convolution::Result role_of(size_t input) const;

  Convolution form_;
};

}  // namespace graphrun
