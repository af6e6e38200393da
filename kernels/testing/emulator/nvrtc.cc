// An NVRTC whose "machine code" is the source itself, for the emulated driver to compile.
#include <algorithm>
#include <cstring>

#include "kernels/testing/emulator/calls.h"

struct _nvrtcProgram {
  std::string source;
};

namespace graphrun::cuda::emulator {
namespace {

constexpr const char* kOnlyComplaint = "contraction is not emulated: pass --fmad=false";

nvrtcResult nvrtcVersion(int* major, int* minor) {
  *major = 0;
  *minor = 0;
  return NVRTC_SUCCESS;
}

const char* nvrtcGetErrorString(nvrtcResult) {
  return "invalid option";
}

nvrtcResult nvrtcGetNumSupportedArchs(int* count) {
  *count = 1;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int* architectures) {
  architectures[0] = 90;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char*, int,
                               const char* const*, const char* const*) {
  *program = new _nvrtcProgram{source};
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  delete *program;
  return NVRTC_SUCCESS;
}

// Unlike the rest of the emulator, this is called from several threads.
nvrtcResult nvrtcCompileProgram(nvrtcProgram, int count, const char* const* options) {
  ++counters().compilations;
  const bool is_exact = std::count(options, options + count, std::string_view("--fmad=false")) > 0;
  return is_exact ? NVRTC_SUCCESS : NVRTC_ERROR_INVALID_OPTION;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram, size_t* size) {
  *size = std::strlen(kOnlyComplaint) + 1;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram, char* log) {
  std::memcpy(log, kOnlyComplaint, std::strlen(kOnlyComplaint) + 1);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* size) {
  *size = program->source.size();
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* binary) {
  std::ranges::copy(program->source, binary);
  return NVRTC_SUCCESS;
}

}  // namespace

Symbols nvrtc_symbols() {
  return {GRAPHRUN_EMULATED(nvrtcVersion),
          GRAPHRUN_EMULATED(nvrtcGetErrorString),
          GRAPHRUN_EMULATED(nvrtcGetNumSupportedArchs),
          GRAPHRUN_EMULATED(nvrtcGetSupportedArchs),
          GRAPHRUN_EMULATED(nvrtcCreateProgram),
          GRAPHRUN_EMULATED(nvrtcDestroyProgram),
          GRAPHRUN_EMULATED(nvrtcCompileProgram),
          GRAPHRUN_EMULATED(nvrtcGetProgramLogSize),
          GRAPHRUN_EMULATED(nvrtcGetProgramLog),
          GRAPHRUN_EMULATED(nvrtcGetCUBINSize),
          GRAPHRUN_EMULATED(nvrtcGetCUBIN)};
}

}  // namespace graphrun::cuda::emulator
