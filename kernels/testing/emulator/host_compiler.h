// Compiles generated CUDA source into this process.
#pragma once

#include <cstdint>
#include <string>

#include "kernels/testing/emulator/hooks.h"

namespace graphrun::cuda::emulator {

struct HostFunction {
  std::string name;
  int most_threads = 0;
  int parameter_count = 0;
  // Both are null until it is compiled.
  void (*entry)(const uint64_t* arguments) = nullptr;
  Linkage* linkage = nullptr;
};

// Takes the prelude and one function, and notes that they need compiling if they are new.
HostFunction* register_source(const std::string& source);

// Compiles all that has been registered since the last time.
void compile_registered();

}  // namespace graphrun::cuda::emulator
