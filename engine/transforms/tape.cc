#include "engine/transforms/tape.h"

#include "engine/primitives/shaping.h"
#include "engine/primitives/tangents.h"
#include "engine/primitives/views.h"
#include "engine/trace/builder.h"

namespace graphrun {
namespace {

// About what an entry takes, with its arrays' cells and its origin.
constexpr int64_t kEntryBytes = 1024;

Arrays watching(Tape& tape, Arrays inputs, const Flags& flags) {
  for (size_t index = 0; index < inputs.size(); ++index) {
    if (flags[index]) {
      inputs[index] = tape.watch(inputs[index]);
    }
  }
  return inputs;
}

}  // namespace

// The tangent or cotangent of each array, so far.
class Tape::Ledger {
 public:
  explicit Ledger(const Tape& tape) : accounts_(tape.accounts_) {}

  void add(const Arrays& arrays, const Tangents& terms) {
    for (size_t index = 0; index < terms.size(); ++index) {
      const auto account = accounts_.find(arrays[index].identity());
      if (terms[index] && account != accounts_.end()) {
        std::optional<Array>& sum = sums_[account->second];
        accumulate(sum, sum ? reshape(*terms[index], sum->shape()) : *terms[index]);
      }
    }
  }

  Tangents of(const Arrays& arrays) const {
    return each(arrays, [&](const Array& array) { return of(array); });
  }

  // Gives them up, so that they can be changed in place.
  Tangents take(const Arrays& arrays) {
    return each(arrays, [&](const Array& array) {
      std::optional<Array> sum = of(array);
      if (sum) {
        sums_.erase(accounts_.at(array.identity()));
      }
      return sum;
    });
  }

 private:
  std::optional<Array> of(const Array& array) const {
    const auto account = accounts_.find(array.identity());
    const auto sum = account == accounts_.end() ? sums_.end() : sums_.find(account->second);
    return sum == sums_.end() ? std::nullopt : std::optional(reshape(*sum->second, array.shape()));
  }

  const std::unordered_map<uint64_t, uint64_t>& accounts_;
  std::unordered_map<uint64_t, std::optional<Array>> sums_;
};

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
  accounts_[watched_.back().identity()] = watched_.back().identity();
  return watched_.back();
}

void Tape::note(const PrimitivePtr& primitive, const Application& application) {
  const auto& [inputs, outputs] = application;
  const auto is_tracked = [&](const Array& array) { return accounts_.contains(array.identity()); };
  if (!primitive->is_differentiable() || std::ranges::none_of(inputs, is_tracked)) {
    return;
  }
  if (primitive->as<Reshape>() != nullptr) {
    accounts_.emplace(outputs[0].identity(), accounts_.at(inputs[0].identity()));
    return;
  }
  for (const Array& output : outputs) {
    if (is_float(output.dtype())) {
      accounts_.emplace(output.identity(), output.identity());
    }
  }
  if (std::ranges::any_of(outputs, is_tracked)) {
    entries_.push_back({primitive, application, Builder::current().origin()});
    overhead_.resize(std::ssize(entries_) * kEntryBytes);
  }
}

Tangents Tape::forward(const Tangents& tangents, const Arrays& outputs) {
  stop();
  Ledger ledger(*this);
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

Tangents Tape::backward(const Arrays& outputs, const Tangents& cotangents, const Tangents& sums) {
  stop();
  Ledger ledger(*this);
  ledger.add(watched_, sums);
  ledger.add(outputs, cotangents);
  // Each entry is dropped once it is used, and frees the values that it kept.
  for (; !entries_.empty(); entries_.pop_back()) {
    const auto& [primitive, at, origin] = entries_.back();
    const Builder::PlaceScope place(origin);
    Tangents given = ledger.take(at.outputs);
    if (contains(presence(given), true)) {
      const Flags wanted =
          each(at.inputs, [&](const Array& input) { return accounts_.contains(input.identity()); });
      Tangents so_far = ledger.take(at.inputs);
      const Tangents terms = primitive->add_vjp(at, std::move(given), wanted, so_far);
      ledger.add(at.inputs, so_far);
      ledger.add(at.inputs, terms);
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
                   const Flags& wanted, const Tangents& sums, const SavedValues& saved) {
  Tape tape;
  const auto again = [&](const Node& node, const Arrays& operands) {
    const Builder::PlaceScope place(node.origin);
    if (node.outputs.size() != 1 || !saved.contains(node.outputs[0])) {
      return recompute(node.primitive, operands);
    }
    Arrays results = {saved.at(node.outputs[0])};
    tape.note(node.primitive, {operands, results});
    return results;
  };
  const Arrays outputs = walk(graph, watching(tape, inputs, wanted), again);
  const Tangents found = tape.backward(outputs, cotangents, chosen(sums, wanted));
  auto next = found.begin();
  return each(wanted, [&](bool is_wanted) { return is_wanted ? *next++ : std::nullopt; });
}

Flags inputs_read_by_rules(const Graph& graph) {
  Flags is_read(graph.types.size());
  const auto read = [&](ValueId value) -> bool { return is_read[value]; };
  for (size_t position = graph.nodes.size(); position-- > 0;) {
    const Node& node = graph.nodes[position];
    const Residuals residuals = node.primitive->residuals(graph.types_of(node.inputs));
    const bool is_computed = residuals.has_outputs || std::ranges::any_of(node.outputs, read);
    for (size_t index = 0; index < node.inputs.size(); ++index) {
      if (is_computed || residuals.inputs[index]) {
        is_read[node.inputs[index]] = true;
      }
    }
  }
  return each(graph.inputs, read);
}

}  // namespace graphrun
