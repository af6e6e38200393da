#include "kernels/cuda/compiler.h"

#include <algorithm>
#include <atomic>
#include <future>

#include "kernels/support/error.h"
#include "kernels/support/host_limits.h"

namespace graphrun::cuda {

Compiler::Compiler(Linker linker, std::string architecture, DiskCache cache)
    : api_{linker}, architecture_(std::move(architecture)), cache_(std::move(cache)) {
  int major = 0;
  int minor = 0;
  check(api_.nvrtcVersion(&major, &minor));
  version_ = str(major, ".", minor);
  // Each step rounds its own result. Exact division and roots, and subnormals, are the defaults.
  options_ = {str("--gpu-architecture=", architecture_), "--std=c++17", "--fmad=false",
              "--disable-warnings"};
}

std::string Compiler::architecture_problem() const {
  int count = 0;
  check(api_.nvrtcGetNumSupportedArchs(&count));
  std::vector<int> numbers(count);
  check(api_.nvrtcGetSupportedArchs(numbers.data()));
  std::vector<std::string> known(count);
  std::ranges::transform(numbers, known.begin(), [](int number) { return str("sm_", number); });
  if (std::ranges::count(known, architecture_) > 0) {
    return "";
  }
  return str("NVRTC ", version_, " cannot compile for '", architecture_, "'; it knows ",
             join(known));
}

std::vector<std::string> Compiler::compile(const std::vector<std::string>& sources) const {
  std::vector<std::string> binaries(sources.size());
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t number = next++; number < sources.size(); number = next++) {
      binaries[number] = compile_cached(sources[number]);
    }
  };
  static const auto cores = static_cast<size_t>(usable_cores());
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min(cores, sources.size())) {
    others.push_back(std::async(work));
  }
  work();
  for (std::future<void>& other : others) {
    other.get();
  }
  return binaries;
}

std::vector<std::string> Compiler::compile(std::span<const Function> functions) const {
  std::vector<std::string> sources;
  for (const Function& function : functions) {
    sources.push_back(translation_unit({&function, 1}));
  }
  return compile(sources);
}

std::string Compiler::compile_cached(const std::string& source) const {
  const std::string key = str(version_, " ", join(options_, " "), "\n", source);
  if (std::optional<std::string> cached = cache_.find(key)) {
    return std::move(*cached);
  }
  std::string binary = run_nvrtc(source);
  cache_.store(key, binary);
  return binary;
}

std::string Compiler::run_nvrtc(const std::string& source) const {
  nvrtcProgram program = nullptr;
  check(api_.nvrtcCreateProgram(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr));
  const std::unique_ptr<nvrtcProgram, decltype(api_.nvrtcDestroyProgram)> destroyer(
      &program, api_.nvrtcDestroyProgram);
  std::vector<const char*> options(options_.size());
  std::ranges::transform(options_, options.begin(), &std::string::c_str);
  const nvrtcResult result =
      api_.nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data());
  if (result != NVRTC_SUCCESS) {
    throw MachineError(str("NVRTC cannot compile a kernel: ", api_.nvrtcGetErrorString(result),
                           "\n", log_of(program)));
  }
  size_t size = 0;
  check(api_.nvrtcGetCUBINSize(program, &size));
  std::string binary(size, '\0');
  check(api_.nvrtcGetCUBIN(program, binary.data()));
  return binary;
}

std::string Compiler::log_of(nvrtcProgram program) const {
  size_t size_with_terminator = 0;
  check(api_.nvrtcGetProgramLogSize(program, &size_with_terminator));
  std::vector<char> log(size_with_terminator + 1);
  check(api_.nvrtcGetProgramLog(program, log.data()));
  return log.data();
}

void Compiler::check(nvrtcResult result) const {
  if (result != NVRTC_SUCCESS) {
    throw MachineError(str("NVRTC failed: ", api_.nvrtcGetErrorString(result)));
  }
}

}  // namespace graphrun::cuda
