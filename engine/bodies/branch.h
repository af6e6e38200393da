#pragma once

#include <array>

#include "engine/runtime/host.h"

namespace graphrun {

// Runs one of two functions, by a bool scalar that need not have a value yet. Their results must
// have the same types. Slots that either writes are written.
Arrays branch(const Array& condition, const std::function<Arrays()>& if_true,
              const std::function<Arrays()>& if_false);

// (condition, operands...): both bodies take all the operands.
class Branch final : public HostPrimitive {
 public:
  Branch(Graph if_true, Graph if_false);

  std::string text() const override { return "if"; }
  Effect effect() const override { return std::max(sides_[0].effect(), sides_[1].effect()); }
  std::vector<const Graph*> bodies() const override {
    return {&sides_[0].graph(), &sides_[1].graph()};
  }
  int64_t weight() const override { return sides_[0].weight() + sides_[1].weight(); }

  Tangents jvp(const Application& at, const Tangents& tangents) const override;
  Tangents add_vjp(const Application& at, Tangents&& cotangents, const Flags& wanted,
                   Tangents& sums) const override;
  std::vector<Batched> batch(const Batch& batch, const std::vector<Batched>& inputs) const override;
  Arrays without_effects(const Arrays& inputs) const override;

  void prepare(Runtime& runtime) const override;
  void run(Runtime& runtime, std::span<Buffer> inputs, std::span<Buffer> outputs) const override;

 private:
  std::optional<Pruned> prune(const Flags& used) const override;
  PrimitivePtr with_fixed(const std::vector<FixedPtr>& operands) const override;

  // Branches on derivatives of the two bodies; one is zero only if it is so on both sides.
  Tangents branch_on_tangents(const Array& condition, const Types& types,
                              const std::function<Tangents(const Graph&)>& rule) const;
  std::vector<Batched> branch_per_slice(const Batch& batch,
                                        const std::vector<Batched>& inputs) const;

  std::array<Body, 2> sides_;  // true, then false
};

// Runs a body for the slices in `batch.mask`, of which there is at least one. The others raise no
// error and pass no gradient back; their results are meaningless.
Arrays replay_masked(const Graph& graph, const Batch& batch, const std::vector<Batched>& inputs);

}  // namespace graphrun
