// JPEG and PNG photos.
#pragma once

#include <string_view>

#include "format/files/input_file.h"

namespace graphrun {

inline constexpr std::string_view kJpegMagic = "\xff\xd8\xff";
inline constexpr std::string_view kPngMagic = "\x89PNG\r\n\x1a\n";

bool is_image(const FileBytes& bytes);

// uint8 [height, width, 3], upright as its EXIF data says. Grey is repeated, and alpha dropped.
Tensor parse_image(std::string_view bytes);

}  // namespace graphrun
