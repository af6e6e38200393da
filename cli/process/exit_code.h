#pragma once

#include <cstdint>

namespace graphrun::cli {

enum class ExitCode : uint8_t {
  Done = 0,
  Mismatch = 1,
  BadInput = 2,
  MachineCannot = 3,
  Interrupted = 130,
  ClosedPipe = 141,
};

}  // namespace graphrun::cli
