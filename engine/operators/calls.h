#pragma once

#include "engine/operators/operator.h"

namespace graphrun {

// Calls operators for one session: binds and promotes their arguments, and keeps the primitive
// cache.
class OperatorCalls {
 public:
  // To take a tensor apart is to index it, which is the interpreter's work.
  using ItemsOf = std::function<Values(const Value& sequence)>;

  OperatorCalls(Interpreter& interpreter, ItemsOf items_of)
      : interpreter_(interpreter), items_of_(std::move(items_of)) {}

  Value call(const Operator& op, CallArguments arguments);
  // Moves from the arguments. It allocates nothing if none is left out.
  Value call(const Operator& op, std::span<Value> positional);

  Interpreter& interpreter() const { return interpreter_; }
  Values items_of(const Value& sequence) const { return items_of_(sequence); }
  CallCache& cache_of(const Operator& op) { return state_of(op).cache; }

 private:
  struct State {
    Signature signature;
    CallCache cache;
  };

  State& state_of(const Operator& op);
  Value call_bound(const Operator& op, State& state, std::span<Value> values);
  // Makes arrays of the tensors, and plain data of the attributes.
  void prepare(const Operator& op, const Signature& signature, std::span<Value> values);
  Value emit(const Operator& op, const Signature& signature, Values values);

  Interpreter& interpreter_;
  ItemsOf items_of_;
  // A model uses few operators, which a search finds sooner than a hash does.
  std::vector<std::pair<const Operator*, std::unique_ptr<State>>> states_;
};

}  // namespace graphrun
