// One __global__ function as text, and the means to write it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/support/text.h"

namespace graphrun::cuda {

inline constexpr int kWarpSize = 32;
inline constexpr int kUsualBlockSize = 256;
// About what the largest GPUs need to keep their memory busy. It is not read from the device, so
// that the order of a sum depends on the kernel alone.
inline constexpr int64_t kEnoughThreads = 128 << 10;

struct Function {
  std::string name;  // ends in a hash, so that equal names mean equal functions
  std::string source;
  int block_size = 0;
};

class Code {
 public:
  template <typename... Pieces>
  void line(const Pieces&... pieces) {
    text_ += str(std::string(2 * depth_, ' '), pieces..., "\n");
  }

  // Starts the braces of an `if` or a `for`.
  template <typename... Pieces>
  void open(const Pieces&... pieces) {
    line(pieces..., " {");
    ++depth_;
  }

  void close() {
    --depth_;
    line("}");
  }

  // Adds lines that are already indented.
  void paste(std::string_view lines) { text_ += lines; }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
  int depth_ = 1;
};

// Each parameter is a pointer or an int64.
Function make_function(std::string_view label, int block_size,
                       const std::vector<std::string>& parameters, const Code& body);

// The text of prelude.cuh.
std::string_view prelude();

// The prelude, then each distinct function.
std::string translation_unit(std::span<const Function> functions);

// Sixteen hexadecimal digits, the same in every build.
std::string fingerprint(std::string_view bytes);

}  // namespace graphrun::cuda
