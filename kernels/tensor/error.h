#pragma once

#include <stdexcept>

#include "kernels/tensor/text.h"

namespace graphrun {

// The command line, a model or an input is wrong, or the model failed while running: exit 2.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The machine cannot do it (no device, no memory, a full disk, a timeout): exit 3.
class MachineError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <typename... Pieces>
[[noreturn, gnu::cold, gnu::noinline]] void fail(const Pieces&... pieces) {
  throw Error(str(pieces...));
}

}  // namespace graphrun
