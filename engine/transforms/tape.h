// Derivatives. A function runs, or is recorded, just as it would be anyway, so that its effects
// happen once and its branches see what values there are. A tape notes the primitives that the
// watched arrays pass through, and then applies their rules. Tapes nest, as each sees what the
// rules of the ones inside it emit.
#pragma once

#include <unordered_map>

#include "engine/trace/builder.h"

namespace graphrun {

class Tape final : public Watcher {
 public:
  // Watches from now until stop(), or one of the two directions below.
  Tape();
  ~Tape() override { stop(); }
  Tape(const Tape&) = delete;
  Tape& operator=(const Tape&) = delete;

  // The same value with a fresh identity, which is what the derivative is taken for.
  Array watch(const Array& array);
  void stop();

  // One tangent for each watched array gives one for each output.
  Tangents forward(const Tangents& tangents, const Arrays& outputs);
  // One cotangent for each output gives one for each watched array, added to `sums` if there are
  // any.
  Tangents backward(const Arrays& outputs, const Tangents& cotangents, const Tangents& sums = {});

  void note(const PrimitivePtr& primitive, const Application& application) override;

 private:
  class Ledger;

  struct Entry {
    PrimitivePtr primitive;
    Application application;
    OriginPtr origin;
  };

  bool is_running_ = true;
  Arrays watched_;
  std::vector<Entry> entries_;
  // For the identity of each array that depends on a watched one, that of the array whose tangent
  // it shares: its own, unless it is a reshape.
  std::unordered_map<uint64_t, uint64_t> accounts_;
  HostOverhead overhead_;
};

// The derivatives of a graph at `inputs`. Its values are computed again, without its effects.
struct Pushed {
  Arrays outputs;
  Tangents tangents;
};
Pushed push_forward(const Graph& graph, const Arrays& inputs, const Tangents& tangents);

// Results of a graph's nodes that need not be computed again.
using SavedValues = std::unordered_map<ValueId, Array>;
// The inputs' cotangents are added to `sums`, if there are any.
Tangents pull_back(const Graph& graph, const Arrays& inputs, const Tangents& cotangents,
                   const Flags& wanted, const Tangents& sums = {}, const SavedValues& saved = {});

// The inputs whose values a graph's derivatives depend on.
Flags inputs_read_by_rules(const Graph& graph);

}  // namespace graphrun
