// Tells the kinds of file apart.
#pragma once

#include <filesystem>
#include <optional>

#include "format/input_file.h"

namespace graphrun {

enum class FileFormat : uint8_t { Npy, Npz, Safetensors, OnnxTensor, Image, Table, Document };

std::optional<FileFormat> format_of_extension(const std::filesystem::path& path);

// By its extension, or by its first bytes if that is .pb, or if it has none, as a pipe.
bool is_onnx_model(const FileBytes& bytes, const std::filesystem::path& path);

// By its content; the extension decides only where that leaves a doubt. Throws, with advice, for
// a kind that is known and not read.
FileFormat format_of(const FileBytes& bytes, const std::filesystem::path& path);

}  // namespace graphrun
