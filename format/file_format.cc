#include "format/file_format.h"

#include <array>

#include "format/image.h"
#include "format/npy.h"
#include "format/number.h"
#include "format/unicode.h"
#include "kernels/tensor/error.h"

namespace graphrun {
namespace {

struct ForeignFormat {
  size_t offset;
  std::string_view magic;
  std::string_view advice;
};

constexpr std::string_view kPickleAdvice =
    "a pickle, and pickles are refused; save it with safetensors or numpy.savez";
constexpr std::string_view kImageAdvice =
    "a kind of image that is not read; save it as PNG or JPEG";
constexpr std::string_view kSpreadsheetAdvice = "a spreadsheet; save it as CSV";

constexpr auto kForeignFormats = std::to_array<ForeignFormat>({
    {0, "\x80\2", kPickleAdvice},
    {0, "\x80\3", kPickleAdvice},
    {0, "\x80\4", kPickleAdvice},
    {0, "\x80\5", kPickleAdvice},
    {0, "\x1f\x8b", "compressed with gzip; unpack it, or pipe it in with zcat"},
    {0, "\x89HDF", "an HDF5 file; save its arrays with safetensors or numpy.savez"},
    {0, "\xd0\xcf\x11\xe0", kSpreadsheetAdvice},
    {0, "PAR1\x15", "a Parquet file; save it as CSV, or with numpy.savez"},
    {0, "MATLAB 5.0 MAT", "a MATLAB file; save its arrays as CSV, or with numpy.savez"},
    {0, "GGUF\3", "a GGUF file; use the model's .safetensors or .onnx file"},
    {0, "<!DOCTYPE html", "a web page; download the file itself"},
    {0, "<!doctype html", "a web page; download the file itself"},
    {0, "GIF8", kImageAdvice},
    {0, "II*", kImageAdvice},
    {8, "WEBPVP8", kImageAdvice},
    {4, "ftypheic", kImageAdvice},
    {4, "ftypavif", kImageAdvice},
});

// Whether text with no telling extension is JSON or YAML. A title may look like a YAML key, so the
// last line decides.
bool is_document(std::string_view bytes) {
  constexpr size_t kEnoughBytes = 1 << 16;
  const std::string start = normalize_text(std::string(bytes.substr(0, kEnoughBytes)));
  std::string_view text = start;
  const size_t first = text.find_first_not_of(" \t\n");
  if (first == std::string_view::npos || text[first] == '[' || text[first] == '{') {
    return true;
  }
  text.remove_prefix(first);
  if (bytes.size() > kEnoughBytes) {
    text = text.substr(0, text.rfind('\n'));
  }
  std::string_view line;
  do {
    text = text.substr(0, text.find_last_not_of(" \t\n") + 1);
    line = text.substr(text.rfind('\n') + 1);
    text.remove_suffix(line.size());
  } while (!text.empty() && (line.starts_with('#') || line == "..."));
  const bool is_one_number = text.empty() && parse_number(line);
  return is_one_number || line.find_first_of("[]{}") != std::string_view::npos ||
         line.find(": ") != std::string_view::npos || line.find("- ") != std::string_view::npos ||
         line.ends_with(':');
}

}  // namespace

std::optional<FileFormat> format_of_extension(const std::filesystem::path& path) {
  constexpr auto kExtensions = std::to_array<std::pair<std::string_view, FileFormat>>({
      {".npy", FileFormat::Npy},
      {".npz", FileFormat::Npz},
      {".safetensors", FileFormat::Safetensors},
      {".pb", FileFormat::OnnxTensor},
      {".jpg", FileFormat::Image},
      {".jpeg", FileFormat::Image},
      {".png", FileFormat::Image},
      {".csv", FileFormat::Table},
      {".tsv", FileFormat::Table},
      {".json", FileFormat::Document},
      {".yaml", FileFormat::Document},
      {".yml", FileFormat::Document},
  });
  for (const auto& [extension, format] : kExtensions) {
    if (extension == extension_of(path)) {
      return format;
    }
  }
  return std::nullopt;
}

bool is_onnx_model(const FileBytes& bytes, const std::filesystem::path& path) {
  if (path.has_extension() && extension_of(path) != ".pb") {
    return extension_of(path) == ".onnx";
  }
  // The field ir_version, and then one that ONNX's tensors do not have in that place.
  const std::string_view text = bytes.text();
  return text.size() > 2 && text[0] == '\x08' &&
         std::string_view("\x12\x1a\x22\x28\x32\x3a").find(text[2]) != std::string_view::npos;
}

FileFormat format_of(const FileBytes& bytes, const std::filesystem::path& path) {
  const std::string_view text = bytes.text();
  if (text.starts_with(kNpyMagic)) {
    return FileFormat::Npy;
  }
  if (text.size() > 8 && bytes.little_endian(4, 4) == 0 && text[8] == '{') {
    return FileFormat::Safetensors;
  }
  if (text.starts_with("PK\3\4") || text.starts_with("PK\5\6")) {
    return FileFormat::Npz;
  }
  if (text.starts_with(kJpegMagic) || text.starts_with(kPngMagic)) {
    return FileFormat::Image;
  }
  for (const ForeignFormat& foreign : kForeignFormats) {
    if (text.size() > foreign.offset && text.substr(foreign.offset).starts_with(foreign.magic)) {
      fail("cannot read '", display_name(path), "': it is ", foreign.advice);
    }
  }
  if (const std::optional<FileFormat> format = format_of_extension(path)) {
    return *format;
  }
  return is_document(text) ? FileFormat::Document : FileFormat::Table;
}

}  // namespace graphrun
