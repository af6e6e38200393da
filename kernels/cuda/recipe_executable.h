// A recipe, bound to one GPU.
#pragma once

#include "kernels/cuda/blas.h"
#include "kernels/cuda/executable.h"
#include "kernels/cuda/function_store.h"

namespace graphrun::cuda {

class RecipeExecutable final : public GpuExecutable {
 public:
  // Requests the recipe's functions, and starts `blas` if the recipe needs it.
  RecipeExecutable(Recipe recipe, Context& context, FunctionStore& functions,
                   std::unique_ptr<Blas>& blas);

  int64_t scratch_bytes() const override { return recipe_.scratch_bytes; }
  bool checks_indices() const override { return checks_indices_; }
  void enqueue(const Addresses& addresses) const override;

 private:
  void launch(const FunctionCall& call, CUfunction function, const Addresses& addresses) const;

  Recipe recipe_;
  const Context& context_;
  const Blas* blas_ = nullptr;
  std::vector<const CUfunction*> handles_;  // of each FunctionCall, in order
  bool checks_indices_ = false;
  // Kept between launches, which then allocate nothing.
  mutable std::vector<int64_t> values_;
  mutable std::vector<void*> value_addresses_;
};

}  // namespace graphrun::cuda
