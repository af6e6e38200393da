#include "kernels/cuda/codegen/function.h"

#include <set>

namespace graphrun::cuda {

Function make_function(std::string_view label, int block_size,
                       const std::vector<std::string>& parameters, const Code& body) {
  const std::string definition = str("(\n    ", join(parameters), ") {\n", body.text(), "}\n");
  const std::string name = str(label, "_", fingerprint(str(block_size, definition)));
  const std::string head = str("extern \"C\" __global__ void __launch_bounds__(", block_size, ") ");
  return {name, head + name + definition, block_size};
}

std::string translation_unit(std::span<const Function> functions) {
  std::string text(prelude());
  std::set<std::string_view> written;
  for (const Function& function : functions) {
    if (written.insert(function.name).second) {
      text += str("\n", function.source);
    }
  }
  return text;
}

std::string fingerprint(std::string_view bytes) {
  uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (char byte : bytes) {
    hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  }
  std::string digits;
  for (int shift = 60; shift >= 0; shift -= 4) {
    digits += "0123456789abcdef"[(hash >> shift) % 16];
  }
  return digits;
}

}  // namespace graphrun::cuda
