#include "format/media/image.h"

#include <stb_image.h>

#include <cstring>
#include <limits>
#include <memory>

#include "kernels/support/error.h"

namespace graphrun {
namespace {

constexpr int kChannels = 3;

// 0 past the end.
size_t unsigned_at(std::string_view bytes, size_t offset, size_t width, bool is_big_endian = true) {
  size_t number = 0;
  for (size_t at = 0; at < width && offset + width <= bytes.size(); ++at) {
    const char byte = bytes[offset + (is_big_endian ? at : width - 1 - at)];
    number = number << 8 | static_cast<uint8_t>(byte);
  }
  return number;
}

// A JPEG is a chain of segments: 0xff, a marker, and a length that counts itself.
std::string_view jpeg_exif(std::string_view bytes) {
  constexpr size_t kApplication1 = 0xffe1;
  constexpr size_t kStartOfScan = 0xffda;
  constexpr std::string_view kSignature("Exif\0\0", 6);
  for (size_t at = 2; at + 4 <= bytes.size() && unsigned_at(bytes, at, 2) != kStartOfScan;
       at += 2 + unsigned_at(bytes, at + 2, 2)) {
    const std::string_view content = bytes.substr(at + 4, unsigned_at(bytes, at + 2, 2));
    if (unsigned_at(bytes, at, 2) == kApplication1 && content.starts_with(kSignature)) {
      return content.substr(kSignature.size());
    }
  }
  return {};
}

// A PNG is a chain of chunks: a length, a name, the content and a checksum.
std::string_view png_exif(std::string_view bytes) {
  for (size_t at = kPngMagic.size(); at + 8 <= bytes.size(); at += 12 + unsigned_at(bytes, at, 4)) {
    if (bytes.substr(at + 4, 4) == "eXIf") {
      return bytes.substr(at + 8, unsigned_at(bytes, at, 4));
    }
  }
  return {};
}

// From 1, which is upright, to 8. EXIF data is a TIFF directory of entries of 12 bytes.
size_t orientation_in(std::string_view exif) {
  constexpr size_t kOrientationTag = 0x112;
  const auto read = [&](size_t offset, size_t width) {
    return unsigned_at(exif, offset, width, exif.starts_with("MM"));
  };
  const size_t directory = read(4, 4);
  for (size_t index = 0; index < read(directory, 2); ++index) {
    const size_t entry = directory + 2 + 12 * index;
    if (read(entry, 2) == kOrientationTag && read(entry + 8, 2) >= 1 && read(entry + 8, 2) <= 8) {
      return read(entry + 8, 2);
    }
  }
  return 1;
}

// Orientations from 5 on are stored transposed; the four of each half differ in their mirrors.
void copy_upright(const uint8_t* pixels, int64_t width, int64_t height, size_t orientation,
                  const Tensor& upright) {
  const bool is_transposed = orientation >= 5;
  const bool mirrors_x = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool mirrors_y =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  for (int64_t stored_y = 0; stored_y < height; ++stored_y) {
    const int64_t y = mirrors_y ? height - 1 - stored_y : stored_y;
    for (int64_t stored_x = 0; stored_x < width; ++stored_x, pixels += kChannels) {
      const int64_t x = mirrors_x ? width - 1 - stored_x : stored_x;
      const int64_t place = is_transposed ? x * height + y : y * width + x;
      std::memcpy(upright.buffer().get() + place * kChannels, pixels, kChannels);
    }
  }
}

[[noreturn]] void fail_to_decode() {
  const std::string_view reason = stbi_failure_reason() != nullptr ? stbi_failure_reason() : "";
  if (reason == "outofmem") {
    throw MachineError("out of memory while decoding the image");
  }
  fail("the image is damaged or cut off, or of a rare kind (", reason, ")");
}

}  // namespace

Tensor parse_image(std::string_view bytes) {
  if (bytes.size() > std::numeric_limits<int>::max()) {
    fail("the image is past the limit of 2 GiB");
  }
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto size = static_cast<int>(bytes.size());
  int width = 0;
  int height = 0;
  if (stbi_info_from_memory(data, size, &width, &height, nullptr) == 0) {
    fail_to_decode();
  }
  // Deflate packs 1032 bytes into one at best, and a byte eight pixels; JPEG packs less.
  if (int64_t{width} * height > int64_t{size} * 1032 * 8) {
    fail("it claims ", width, " by ", height, " pixels, which is more than the file can hold");
  }
  const size_t orientation =
      orientation_in(bytes.starts_with(kPngMagic) ? png_exif(bytes) : jpeg_exif(bytes));
  // Made first, so that the memory limit speaks before any decoding.
  Tensor upright({DType::UInt8, orientation >= 5 ? Shape{width, height, kChannels}
                                                 : Shape{height, width, kChannels}});
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(data, size, &width, &height, nullptr, kChannels), stbi_image_free);
  if (!pixels || int64_t{width} * height * kChannels != upright.count()) {
    fail_to_decode();
  }
  copy_upright(pixels.get(), width, height, orientation, upright);
  return upright;
}

bool is_image(const FileBytes& bytes) {
  return bytes.text().starts_with(kJpegMagic) || bytes.text().starts_with(kPngMagic);
}

}  // namespace graphrun
