// Products by cuBLAS.
#pragma once

#include "kernels/cuda/codegen/recipe.h"
#include "kernels/cuda/context.h"

namespace graphrun::cuda {

class Blas {
 public:
  // Loads the library. Throws MachineError if it is missing.
  explicit Blas(Context& context);

  void multiply(const BlasCall& call, const void* a, const void* b, void* result) const;

 private:
  void check(cublasStatus_t status) const;

  BlasApi api_;
  Buffer workspace_;
  std::unique_ptr<cublasContext, decltype(api_.cublasDestroy)> handle_;
};

}  // namespace graphrun::cuda
