#pragma once

#include "engine/graph/graph.h"
#include "kernels/kernel.h"

namespace graphrun {

struct AttentionSettings {
  double scale = 1;
  bool is_causal = false;
  bool is_safe = true;
};

// For q, k, v and perhaps a mask, whose leading axes broadcast.
Array attend(const Arrays& operands, const AttentionSettings& settings);

// Float32 attention as one node, so that a device can run it whole. Derivatives, and the other
// devices, use the products and the softmax that it stands for. Its operands have one batch shape.
class Attend final : public Primitive {
 public:
  Attend(AttentionSettings settings, Graph spelled_out)
      : settings_(settings), spelled_out_(std::move(spelled_out)) {}

  const Graph& spelled_out() const { return spelled_out_; }
  // All but the layouts.
  Attention form(const Types& inputs) const;

  std::string text() const override;
  Types result_types(const Types& inputs) const override;
  Tangents jvp(const Application& at, const Tangents& tangents) const override;
  Tangents vjp(const Application& at, const Tangents& cotangents,
               const Flags& wanted) const override;
  std::vector<Batched> batch(const Batch& batch, const std::vector<Batched>& inputs) const override;

 private:
  AttentionSettings settings_;
  Graph spelled_out_;
};

}  // namespace graphrun
