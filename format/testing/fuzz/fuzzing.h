// The entry point of a libFuzzer target, which scripts/fuzz builds and runs. Include it once.
#pragma once

#include <algorithm>

#include "format/files/input_file.h"
#include "format/text/source.h"

namespace graphrun {

// Each target defines it. It may throw Error and MachineError, and nothing else.
void fuzz(const FileBytes& bytes);

}  // namespace graphrun

// NOLINTNEXTLINE(readability-identifier-naming,misc-definitions-in-headers)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace graphrun;
  set_host_memory_limit(256 << 20);
  // With none of the usual slack behind them, so that a parser that reads on is caught.
  const Buffer buffer(new std::byte[size], std::default_delete<std::byte[]>());
  std::copy_n(reinterpret_cast<const std::byte*>(data), size, buffer.get());
  try {
    fuzz({buffer, static_cast<int64_t>(size)});
  } catch (const Error& error) {
    render(error);
  } catch (const MachineError& error) {
    render(error);
  }
  return 0;
}
