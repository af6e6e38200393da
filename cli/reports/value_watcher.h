// run --dump and --check-finite.
#pragma once

#include <map>
#include <string>

#include "engine/session/session.h"

namespace graphrun::cli {

class ValueWatcher {
 public:
  ValueWatcher(bool keeps_values, bool checks_finite)
      : keeps_values_(keeps_values), checks_finite_(checks_finite) {}

  void see(const BoundValue& bound);
  // What no statement binds: the inputs before a step, and the outputs and parameters after it.
  void check_start(const Session& session) const;
  void check_end(const Session& session) const;

  void forget();
  // A function's local is "function/name", and a name that is bound again "name#2". The outputs
  // that no statement has named come last.
  NamedTensors values_and(const NamedTensors& outputs) const;

 private:
  bool keeps_values_;
  bool checks_finite_;
  NamedTensors values_;
  std::map<std::string, int64_t> bindings_;
};

}  // namespace graphrun::cli
