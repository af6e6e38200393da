#include "engine/transforms/tape.h"

#include <unordered_map>

#include "engine/primitives/views.h"
#include "engine/trace/builder.h"
#include "engine/transforms/tangents.h"

namespace graphrun {
namespace {

// The tangent or cotangent of each array, so far.
class Ledger {
 public:
  void add(const Arrays& arrays, const Tangents& terms) {
    for (size_t index = 0; index < arrays.size(); ++index) {
      if (terms[index] && is_float(arrays[index].dtype())) {
        accumulate(sums_[arrays[index].identity()], *terms[index]);
      }
    }
  }

  Tangents of(const Arrays& arrays) const {
    return each(arrays, [&](const Array& array) {
      const auto found = sums_.find(array.identity());
      return found == sums_.end() ? std::nullopt : found->second;
    });
  }

  void forget(const Arrays& arrays) {
    for (const Array& array : arrays) {
      sums_.erase(array.identity());
    }
  }

 private:
  std::unordered_map<const void*, std::optional<Array>> sums_;
};

Arrays watching(Tape& tape, Arrays inputs, const Flags& flags) {
  for (size_t index = 0; index < inputs.size(); ++index) {
    if (flags[index]) {
      inputs[index] = tape.watch(inputs[index]);
    }
  }
  return inputs;
}

}  // namespace

Tape::Tape() {
  Builder::current().tapes().push_back(this);
}

void Tape::stop() {
  if (std::exchange(is_running_, false)) {
    std::erase(Builder::current().tapes(), this);
  }
}

Array Tape::watch(const Array& array) {
  watched_.push_back(emit<Reshape>({array}, array.shape()));
  tracked_.insert(watched_.back().identity());
  return watched_.back();
}

void Tape::note(const PrimitivePtr& primitive, const Arrays& inputs, const Arrays& outputs) {
  const auto is_tracked = [&](const Array& input) { return tracked_.contains(input.identity()); };
  if (!primitive->is_differentiable() || std::ranges::none_of(inputs, is_tracked)) {
    return;
  }
  for (const Array& output : outputs) {
    if (is_float(output.dtype())) {
      tracked_.insert(output.identity());
    }
  }
  if (std::ranges::any_of(outputs, is_tracked)) {
    entries_.push_back({primitive, {inputs, outputs}, Builder::current().origin()});
  }
}

Tangents Tape::forward(const Tangents& tangents, const Arrays& outputs) {
  stop();
  Ledger ledger;
  ledger.add(watched_, tangents);
  for (const Entry& entry : entries_) {
    const Tangents given = ledger.of(entry.application.inputs);
    if (contains(presence(given), true)) {
      const Builder::PlaceScope place(entry.origin);
      ledger.add(entry.application.outputs, entry.primitive->jvp(entry.application, given));
    }
  }
  return ledger.of(outputs);
}

Tangents Tape::backward(const Arrays& outputs, const Tangents& cotangents) {
  stop();
  Ledger ledger;
  ledger.add(outputs, cotangents);
  // Each entry is dropped once it is used, and frees the values that it kept.
  for (; !entries_.empty(); entries_.pop_back()) {
    const Entry& entry = entries_.back();
    const Tangents given = ledger.of(entry.application.outputs);
    ledger.forget(entry.application.outputs);
    if (contains(presence(given), true)) {
      const Builder::PlaceScope place(entry.origin);
      const Flags wanted = each(entry.application.inputs, [&](const Array& input) {
        return tracked_.contains(input.identity());
      });
      ledger.add(entry.application.inputs, entry.primitive->vjp(entry.application, given, wanted));
    }
  }
  return ledger.of(watched_);
}

Pushed push_forward(const Graph& graph, const Arrays& inputs, const Tangents& tangents) {
  Tape tape;
  const Arrays outputs = recompute(graph, watching(tape, inputs, presence(tangents)));
  return {outputs, tape.forward(chosen(tangents, presence(tangents)), outputs)};
}

Tangents pull_back(const Graph& graph, const Arrays& inputs, const Tangents& cotangents,
                   const Flags& wanted) {
  Tape tape;
  const Arrays outputs = recompute(graph, watching(tape, inputs, wanted));
  const Tangents found = tape.backward(outputs, cotangents);
  auto next = found.begin();
  return each(wanted, [&](bool is_wanted) { return is_wanted ? *next++ : std::nullopt; });
}

}  // namespace graphrun
