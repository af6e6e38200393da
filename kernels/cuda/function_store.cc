#include "kernels/cuda/function_store.h"

#include "kernels/support/error.h"

namespace graphrun::cuda {

FunctionStore::FunctionStore(const Context& context, DiskCache cache)
    : context_(context),
      compiler_(context.driver().link, context.gpu().architecture, std::move(cache)) {
  if (const std::string problem = compiler_.architecture_problem(); !problem.empty()) {
    throw MachineError(str("cannot use the ", context.gpu().model, ": ", problem));
  }
}

FunctionStore::~FunctionStore() {
  for (CUmodule module : modules_) {
    context_.driver().cuModuleUnload(module);
  }
}

const CUfunction* FunctionStore::request(const Function& function) {
  const auto [entry, is_new] = handles_.try_emplace(function.name);
  if (is_new) {
    requested_.push_back(function);
  }
  return &entry->second;
}

void FunctionStore::load_requested() {
  if (requested_.empty()) {
    return;
  }
  const Driver& driver = context_.driver();
  const std::vector<std::string> binaries = compiler_.compile(requested_);
  for (size_t number = 0; number < binaries.size(); ++number) {
    const std::string& name = requested_[number].name;
    CUmodule module = nullptr;
    driver.check(driver.cuModuleLoadData(&module, binaries[number].c_str()), "load a kernel");
    modules_.push_back(module);
    driver.check(driver.cuModuleGetFunction(&handles_.at(name), module, name.c_str()),
                 "find a kernel");
  }
  requested_.clear();
}

}  // namespace graphrun::cuda
