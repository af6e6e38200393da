#pragma once

#include "engine/runtime/host.h"

namespace graphrun {

// How long a loop runs: `length` times, or else while its first carry, a bool scalar, is true.
struct Trip {
  std::optional<int64_t> length;
  bool is_reversed = false;
};

// Takes the carries and one slice of each sequence; gives the next carries, then any slices to
// be stacked.
using LoopBody = std::function<Arrays(const Arrays& carries, const Arrays& slices)>;

// Returns the last carries, then the stacks. Slots that the body writes are carried too.
Arrays loop(const Trip& trip, const Arrays& carries, const Arrays& sequences, const LoopBody& body);

// (carries..., sequences..., constants...) -> (carries..., stacks...)
class Loop final : public HostPrimitive {
 public:
  Loop(Trip trip, size_t carries, size_t sequences, Graph body);

  std::string text() const override;
  Effect effect() const override { return body_.effect(); }
  std::vector<const Graph*> bodies() const override { return {&body_.graph()}; }
  int64_t weight() const override { return body_.weight(); }

  Tangents jvp(const Application& at, const Tangents& tangents) const override;
  Tangents add_vjp(const Application& at, Tangents&& cotangents, const Flags& wanted,
                   Tangents& sums) const override;
  std::vector<Batched> batch(const Batch& batch, const std::vector<Batched>& inputs) const override;
  Arrays without_effects(const Arrays& inputs) const override;

  void prepare(Runtime& runtime) const override { body_.plan(runtime); }
  void run(Runtime& runtime, std::span<Buffer> inputs, std::span<Buffer> outputs) const override;

 private:
  std::optional<Pruned> prune(const Flags& used) const override;
  PrimitivePtr with_fixed(const std::vector<FixedPtr>& operands) const override;

  template <typename T>
  struct Parts {
    std::vector<T> carries;
    std::vector<T> sequences;
    std::vector<T> constants;
  };

  template <typename T>
  Parts<T> split(const std::vector<T>& inputs) const {
    const auto first = inputs.begin();
    const auto last = first + carries_ + sequences_;
    return {{first, first + carries_}, {first + carries_, last}, {last, inputs.end()}};
  }

  // One turn without effects.
  Arrays turn(const Arrays& carries, const Arrays& slices, const Arrays& constants) const;
  // add_vjp, with room for this many turns.
  Tangents go_back(int64_t room, const Arrays& inputs, const Tangents& cotangents,
                   const Flags& wanted, const Tangents& sums) const;
  Array count_turns(const Arrays& inputs) const;
  std::vector<Batched> while_per_slice(const Batch& batch,
                                       const std::vector<Batched>& inputs) const;

  Trip trip_;
  size_t carries_;
  size_t sequences_;
  Body body_;
};

}  // namespace graphrun
