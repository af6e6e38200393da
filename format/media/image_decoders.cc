// The body of stb_image, with only the two decoders that graphrun uses.
#include <cstdlib>

#include "kernels/tensor/memory.h"

namespace {

// A small PNG can inflate without end, whatever size its header states.
bool is_within_limit(size_t bytes) {
  return bytes <= static_cast<size_t>(graphrun::host_memory_limit());
}

}  // namespace

// Zeroed, since a damaged JPEG leaves some of its planes unwritten.
#define STBI_MALLOC(bytes) (is_within_limit(bytes) ? std::calloc(1, bytes) : nullptr)
#define STBI_REALLOC(old, bytes) (is_within_limit(bytes) ? std::realloc(old, bytes) : nullptr)
#define STBI_FREE(old) std::free(old)
#define STBI_ASSERT(condition) static_cast<void>(0)
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STB_IMAGE_IMPLEMENTATION
#include <stb_image.h>
