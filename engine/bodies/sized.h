#pragma once

#include <map>

#include "engine/runtime/host.h"

namespace graphrun {

// (need, operands...): a function whose graph depends on how much room it needs, which is known
// only when it runs. It must give the same results with any room that is enough, so a few graphs
// serve all needs. This is the growable tape of a while loop's gradient.
class Sized final : public HostPrimitive {
 public:
  // It may hold no arrays of its own.
  using Function = std::function<Arrays(int64_t room, const Arrays& operands)>;

  Sized(Function function, const Types& operands, Types results);

  std::string text() const override { return "sized"; }

  Tangents jvp(const Application& at, const Tangents& tangents) const override;
  Tangents vjp(const Application& at, const Tangents& cotangents,
               const Flags& wanted) const override;
  std::vector<Batched> batch(const Batch& batch, const std::vector<Batched>& inputs) const override;

  void prepare(Runtime& runtime) const override;
  void run(Runtime& runtime, std::span<Buffer> inputs, std::span<Buffer> outputs) const override;

 private:
  // Emits a Sized that applies `rule` to this one's graph, whatever the room.
  Arrays derive(const Array& need, const Arrays& operands,
                const std::function<Arrays(const Graph&, const Arrays&)>& rule,
                Types results) const;
  const Body& body_for(int64_t room) const;

  Function function_;
  mutable std::map<int64_t, Body> bodies_;
};

}  // namespace graphrun
