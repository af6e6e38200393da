#include "kernels/cpu/base/instruction_sets.h"

namespace graphrun {
namespace {

#if defined(__x86_64__)

constexpr std::array kNames = {"SSSE3", "AVX2", "AVX-512"};

int detect_level() {
  // Every processor with AVX2 and FMA also has F16C, which not all compilers can ask for.
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2")) {
    return 0;
  }
  const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  return has_avx512 ? 2 : 1;
}

#else

constexpr std::array kNames = {"NEON"};

int detect_level() {
  return 0;
}

#endif

int& level() {
  static int chosen = detect_level();
  return chosen;
}

}  // namespace

int instruction_set_level() {
  return level();
}

std::string cpu_instruction_set() {
  return kNames.at(level());
}

// The best comes last, so that it stays in force.
void for_each_instruction_set(const std::function<void()>& work) {
  for (int forced = 0; forced <= detect_level(); ++forced) {
    level() = forced;
    work();
  }
}

}  // namespace graphrun
