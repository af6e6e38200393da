// Derivatives. A function runs, or is recorded, just as it would be anyway, so that its effects
// happen once and its branches see what values there are. A tape notes the primitives that the
// watched arrays pass through, and then applies their rules. Tapes nest, as each sees what the
// rules of the ones inside it emit.
#pragma once

#include <unordered_set>

#include "engine/graph/graph.h"

namespace graphrun {

class Tape {
 public:
  // Watches from now until stop(), or one of the two directions below.
  Tape();
  ~Tape() { stop(); }
  Tape(const Tape&) = delete;
  Tape& operator=(const Tape&) = delete;

  // The same value with a fresh identity, which is what the derivative is taken for.
  Array watch(const Array& array);
  void stop();

  // One tangent for each watched array gives one for each output.
  Tangents forward(const Tangents& tangents, const Arrays& outputs);
  // One cotangent for each output gives one for each watched array.
  Tangents backward(const Arrays& outputs, const Tangents& cotangents);

  // For the builder.
  void note(const PrimitivePtr& primitive, const Arrays& inputs, const Arrays& outputs);

 private:
  struct Entry {
    PrimitivePtr primitive;
    Application application;
    OriginPtr origin;
  };

  bool is_running_ = true;
  Arrays watched_;
  std::vector<Entry> entries_;
  std::unordered_set<const void*> tracked_;
};

// The derivatives of a graph at `inputs`. Its values are computed again, without its effects.
struct Pushed {
  Arrays outputs;
  Tangents tangents;
};
Pushed push_forward(const Graph& graph, const Arrays& inputs, const Tangents& tangents);
Tangents pull_back(const Graph& graph, const Arrays& inputs, const Tangents& cotangents,
                   const Flags& wanted);

}  // namespace graphrun
