// CUDA source to machine code, by NVRTC or from the disk cache.
#pragma once

#include <string>
#include <vector>

#include "kernels/cuda/api.h"
#include "kernels/cuda/codegen/function.h"
#include "kernels/cuda/disk_cache.h"

namespace graphrun::cuda {

class Compiler {
 public:
  Compiler(Linker linker, std::string architecture, DiskCache cache);

  // Empty if NVRTC can compile for the architecture; otherwise a message that lists those it can.
  std::string architecture_problem() const;

  // The machine code of each source. They are compiled side by side.
  std::vector<std::string> compile(const std::vector<std::string>& sources) const;
  // Each function alone, so that the cache serves any model that has it.
  std::vector<std::string> compile(std::span<const Function> functions) const;

 private:
  std::string compile_cached(const std::string& source) const;
  std::string run_nvrtc(const std::string& source) const;
  std::string log_of(nvrtcProgram program) const;
  void check(nvrtcResult result) const;

  NvrtcApi api_;
  std::string architecture_;
  std::string version_;
  std::vector<std::string> options_;
  DiskCache cache_;
};

}  // namespace graphrun::cuda
