#include "kernels/cuda/codegen/recipe.h"
#include "kernels/cuda/compiler.h"
#include "kernels/cuda/cuda_device.h"

namespace graphrun::cuda {
namespace {

std::shared_ptr<Device> open_gpu(int ordinal, const DeviceOptions& options,
                                 HostAllocator allocator) {
  return make_cuda_device(
      {link_installed, ordinal, options.max_memory, default_cache_folder(), allocator});
}

std::vector<DeviceStatus> list_installed_gpus() {
  return list_gpus(link_installed);
}

std::string compile(const Kernel& kernel, const std::string& architecture) {
  const Compiler compiler(link_installed, architecture, DiskCache(default_cache_folder()));
  if (const std::string problem = compiler.architecture_problem(); !problem.empty()) {
    fail(problem);
  }
  const bool uses_dnn = GRAPHRUN_HAS_CUDNN != 0 && std::holds_alternative<Convolution>(kernel);
  const std::vector<Function> functions = recipe_for(kernel).functions();
  if (uses_dnn || functions.empty()) {
    return "";
  }
  compiler.compile(functions);
  return translation_unit(functions);
}

}  // namespace

extern "C" const Module graphrun_cuda_module = {open_gpu, list_installed_gpus, compile};

}  // namespace graphrun::cuda
