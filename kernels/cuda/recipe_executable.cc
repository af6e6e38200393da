#include "kernels/cuda/recipe_executable.h"

#include <algorithm>
#include <bit>

namespace graphrun::cuda {
namespace {

constexpr int64_t kMostBlocks = std::numeric_limits<int32_t>::max();

// Pointers and numbers are both passed as 64 bits.
int64_t value_of(const Argument& argument, const Addresses& addresses) {
  switch (argument.kind) {
    case Argument::Kind::Buffer:
      return reinterpret_cast<int64_t>(addresses.buffers[argument.value]);
    case Argument::Kind::Scratch:
      return reinterpret_cast<int64_t>(addresses.scratch) + argument.value;
    case Argument::Kind::FaultRecord:
      return reinterpret_cast<int64_t>(addresses.fault_record);
    default:
      return argument.value;
  }
}

void* address_of(const Argument& argument, const Addresses& addresses) {
  return std::bit_cast<void*>(value_of(argument, addresses));
}

}  // namespace

RecipeExecutable::RecipeExecutable(Recipe recipe, Context& context, FunctionStore& functions,
                                   std::unique_ptr<Blas>& blas)
    : recipe_(std::move(recipe)), context_(context) {
  for (const auto& any_call : recipe_.calls) {
    const auto* call = std::get_if<FunctionCall>(&any_call);
    if (call == nullptr) {
      blas = blas == nullptr ? std::make_unique<Blas>(context) : std::move(blas);
      blas_ = blas.get();
      continue;
    }
    if (call->blocks > kMostBlocks) {
      throw MachineError(str("a kernel needs ", call->blocks, " blocks, more than a GPU can run"));
    }
    handles_.push_back(functions.request(call->function));
    checks_indices_ |=
        std::ranges::count(call->arguments, Argument::Kind::FaultRecord, &Argument::kind) > 0;
  }
}

void RecipeExecutable::enqueue(const Addresses& addresses) const {
  auto handle = handles_.begin();
  for (const auto& any_call : recipe_.calls) {
    if (const auto* product = std::get_if<BlasCall>(&any_call)) {
      blas_->multiply(*product, address_of(product->a.memory, addresses),
                      address_of(product->b.memory, addresses),
                      address_of(product->result, addresses));
    } else {
      launch(std::get<FunctionCall>(any_call), **handle++, addresses);
    }
  }
}

void RecipeExecutable::launch(const FunctionCall& call, CUfunction function,
                              const Addresses& addresses) const {
  values_.resize(call.arguments.size());
  value_addresses_.resize(call.arguments.size());
  for (size_t number = 0; number < call.arguments.size(); ++number) {
    values_[number] = value_of(call.arguments[number], addresses);
    value_addresses_[number] = &values_[number];
  }
  const Driver& driver = context_.driver();
  driver.check(driver.cuLaunchKernel(function, call.blocks, 1, 1, call.function.block_size, 1, 1, 0,
                                     context_.stream(), value_addresses_.data(), nullptr),
               "launch a kernel");
}

}  // namespace graphrun::cuda
