#include "format/tensor_file.h"

#include <unordered_map>

#include "format/npy.h"
#include "format/npz.h"
#include "format/print.h"
#include "format/safetensors.h"
#include "format/tensor_reader.h"

namespace graphrun {
namespace {

namespace fs = std::filesystem;

enum class FileFormat : uint8_t { Npy, Npz, Safetensors, Pickle, Text };

std::optional<FileFormat> format_of_extension(const fs::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".npy") {
    return FileFormat::Npy;
  }
  if (extension == ".npz") {
    return FileFormat::Npz;
  }
  if (extension == ".safetensors") {
    return FileFormat::Safetensors;
  }
  if (extension == ".json") {
    return FileFormat::Text;
  }
  return std::nullopt;
}

// The extension decides only for a file that is too damaged to speak for itself.
FileFormat format_of(const FileBytes& bytes, const fs::path& path) {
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
  if (text.size() > 2 && text[0] == '\x80' && text[1] >= 2 && text[1] <= 5) {
    return FileFormat::Pickle;
  }
  return format_of_extension(path).value_or(FileFormat::Text);
}

NamedTensors parse_binary(const FileBytes& bytes, const fs::path& path) {
  if (bytes.size > host_memory_limit()) {
    throw MachineError(str("out of memory: ", display_name(path), " holds ", bytes_text(bytes.size),
                           ", and the limit is ", bytes_text(host_memory_limit())));
  }
  try {
    switch (format_of(bytes, path)) {
      case FileFormat::Npy:
        return {{"", parse_npy(bytes)}};
      case FileFormat::Npz:
        return parse_npz(bytes);
      case FileFormat::Pickle:
        fail("it is a pickle, and pickles are refused; save it with safetensors or numpy.savez");
      default:
        return parse_safetensors(bytes);
    }
  } catch (const Error& error) {
    fail("cannot read '", display_name(path), "': ", error.what());
  }
}

NamedTensors load_shards(const DataNode& weight_map, const fs::path& index) {
  std::unordered_map<std::string, std::unordered_map<std::string, Tensor>> shards;
  NamedTensors tensors;
  for (const DataNode::Entry& entry : weight_map.entries("'weight_map'")) {
    const std::string shard_name = entry.value.text("the name of a shard");
    const auto [shard, is_new] = shards.try_emplace(shard_name);
    if (is_new) {
      const NamedTensors content = at_span(entry.value.span(), [&] {
        const fs::path path = path_below(index, shard_name);
        return parse_binary(read_file(path), path);
      });
      for (const Named<Tensor>& tensor : content) {
        shard->second.emplace(tensor.name, tensor.value);
      }
    }
    const auto tensor = shard->second.find(entry.key);
    if (tensor == shard->second.end()) {
      fail_at(entry.key_span, "the shard '", shard_name, "' has no tensor '", entry.key, "'");
    }
    tensors.push_back({entry.key, tensor->second});
  }
  return tensors;
}

std::vector<Named<TensorSpec>> as_specs(const NamedTensors& tensors) {
  std::vector<Named<TensorSpec>> specs;
  for (const Named<Tensor>& tensor : tensors) {
    specs.push_back({tensor.name, TensorSpec{.data = tensor.value}});
  }
  return specs;
}

// {"dtype": "int32", "value": [1]} is one tensor, while {"value": [1]} has one that is so named.
bool is_one_tensor(const DataNode& document) {
  const DataNode* dtype = document.find("dtype");
  const bool has_type =
      (dtype != nullptr && dtype->is_text()) ||
      (document.find("shape") != nullptr && document.entries("a tensor").size() == 2);
  return !document.is_mapping() || (has_type && document.find("value") != nullptr);
}

std::vector<Named<TensorSpec>> read_text_tensors(const DataNode& document, const fs::path& path) {
  if (document.is_null()) {
    fail(display_name(path), " is empty");
  }
  if (const DataNode* weight_map = document.find("weight_map")) {
    return as_specs(load_shards(*weight_map, path));
  }
  if (is_one_tensor(document)) {
    return {{"", read_tensor(document)}};
  }
  // What `run --json` prints.
  const DataNode* outputs = document.find("outputs");
  const bool is_wrapped = outputs != nullptr && !is_one_tensor(*outputs);
  return read_named_tensors(is_wrapped ? *outputs : document, "a file of tensors");
}

FileFormat format_to_write(const fs::path& path) {
  if (const std::optional<FileFormat> format = format_of_extension(path)) {
    return *format;
  }
  std::error_code ignored;
  if (!is_descriptor_path(path) && !fs::is_other(path, ignored)) {
    fail("the extension of '", path.string(),
         "' names no format to write; use .npz, .safetensors, .json or .npy");
  }
  return FileFormat::Text;
}

}  // namespace

std::vector<Named<TensorSpec>> load_tensor_specs(const fs::path& path) {
  if (extension_of(path) == ".csv" || extension_of(path) == ".tsv") {
    fail(path.string(),
         ": this version reads tensors from .npy, .npz, .safetensors, .json and .yaml");
  }
  const FileBytes bytes = read_file(path);
  if (format_of(bytes, path) != FileFormat::Text) {
    return as_specs(parse_binary(bytes, path));
  }
  return read_text_tensors(parse_document(std::string(bytes.text()), display_name(path)), path);
}

NamedTensors load_archive(const fs::path& path) {
  NamedTensors tensors;
  for (const auto& [name, spec] : load_tensor_specs(path)) {
    tensors.push_back({name, realize_alone(spec, {.role = "tensor", .name = name})});
  }
  return tensors;
}

void save_tensors(const fs::path& path, const NamedTensors& tensors) {
  const FileFormat format = format_to_write(path);
  if (format == FileFormat::Npy && tensors.size() != 1) {
    fail("'", path.string(), "' can hold one tensor, and there are ", tensors.size(),
         "; use .npz, .safetensors or .json");
  }
  OutputFile file(path);
  if (format == FileFormat::Npy) {
    file.write(npy_header(tensors.front().value.type()));
    file.write(tensors.front().value.bytes());
  } else if (format == FileFormat::Npz) {
    write_npz(file, tensors);
  } else if (format == FileFormat::Safetensors) {
    write_safetensors(file, tensors);
  } else {
    file.write(str("{\"outputs\": ", json_tensors(tensors), "}\n"));
  }
  file.commit();
}

void check_tensor_extension(const fs::path& path) {
  format_to_write(path);
}

}  // namespace graphrun
