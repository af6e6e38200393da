// Convolutions by cuDNN, which a build or a machine may lack.
#pragma once

#include "kernels/cuda/context.h"
#include "kernels/cuda/executable.h"

namespace graphrun::cuda {

class Dnn {
 public:
  virtual ~Dnn() = default;

  // Null if cuDNN has no deterministic algorithm for this convolution.
  virtual std::unique_ptr<GpuExecutable> prepare(const Convolution& conv) const = 0;
};

bool is_dnn_installed(Linker linker);

// Null without cuDNN.
std::unique_ptr<Dnn> load_dnn(const Context& context);

}  // namespace graphrun::cuda
