// Functions of values, recorded once for each signature. The primitive cache, jit and graph mode
// are all this.
#pragma once

#include <unordered_map>

#include "engine/bodies/call.h"
#include "engine/values/value.h"

namespace graphrun {

struct CachedCall {
  Values signature;
  PrimitivePtr call;
  // Its graph has moved into the call, whose last inputs are slots.
  Trace trace;
  Value result;  // a signature
  // It takes a few arrays, none in a tuple, gives one, and touches nothing else. Most operators do.
  bool is_simple = false;
};

class CallCache {
 public:
  // It may use no arrays but those in its arguments.
  using Function = std::function<Value(Values arguments)>;

  CallCache(std::string name, Call::Kind kind) : name_(std::move(name)), kind_(kind) {}

  // Good until the next call.
  const std::shared_ptr<const CachedCall>& find_or_record(std::span<const Value> arguments,
                                                          const Function& function);
  // Moves from the arguments, so that the buffer of a temporary can be used again.
  Value call(std::span<Value> arguments, const Function& function);

 private:
  std::shared_ptr<const CachedCall> record(std::span<const Value> arguments,
                                           const Function& function) const;

  std::string name_;
  Call::Kind kind_;
  std::shared_ptr<const CachedCall> latest_;
  std::unordered_map<size_t, std::vector<std::shared_ptr<const CachedCall>>> calls_;
};

}  // namespace graphrun
