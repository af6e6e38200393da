#include "format/tensor_file.h"

#include <algorithm>
#include <atomic>
#include <unordered_map>

#include "format/csv.h"
#include "format/file_format.h"
#include "format/image.h"
#include "format/npy.h"
#include "format/npz.h"
#include "format/onnx/onnx.h"
#include "format/print.h"
#include "format/safetensors.h"
#include "format/tensor_reader.h"

namespace graphrun {
namespace {

namespace fs = std::filesystem;

std::atomic<bool> allows_large_files = false;

// Only asking for such a tensor is an error, and nothing can use it unawares.
void guard_unread(std::vector<Named<TensorSpec>>& specs, const fs::path& path,
                  std::string_view noun) {
  for (auto& [name, spec] : specs) {
    if (!spec.unread_because.empty()) {
      spec.unread_because = str("cannot read '", display_name(path), "': ", noun, " '", name,
                                "': ", spec.unread_because);
      spec.data = Tensor::deferred({DType::Float32, {}},
                                   [reason = spec.unread_because]() -> Buffer { fail(reason); });
    }
  }
}

// The result may lack the tensors that are not called `needed`.
std::vector<Named<TensorSpec>> parse_binary(const FileBytes& bytes, const fs::path& path,
                                            const std::string& needed = "") {
  if (!allows_large_files && bytes.size > host_memory_limit()) {
    throw MachineError(str("out of memory: ", display_name(path), " holds ", bytes_text(bytes.size),
                           ", and the limit is ", bytes_text(host_memory_limit())));
  }
  const FileFormat format = format_of(bytes, path);
  if (format == FileFormat::OnnxTensor) {
    const Named<Tensor> stored = parse_onnx_tensor(bytes, path);
    return {{stored.name, {.data = stored.value}}};
  }
  try {
    if (format == FileFormat::Npy || format == FileFormat::Image) {
      const Tensor lone = format == FileFormat::Npy ? parse_npy(bytes) : parse_image(bytes.text());
      return {{"", {.data = lone}}};
    }
    const bool is_npz = format == FileFormat::Npz;
    auto specs = is_npz ? parse_npz(bytes, needed) : parse_safetensors(bytes);
    guard_unread(specs, path, is_npz ? "member" : "tensor");
    return specs;
  } catch (const Error& error) {
    fail("cannot read '", display_name(path), "': ", error.what());
  }
}

std::vector<Named<TensorSpec>> load_shards(const DataNode& weight_map, const fs::path& index) {
  std::unordered_map<std::string, std::unordered_map<std::string, TensorSpec>> shards;
  std::vector<Named<TensorSpec>> tensors;
  for (const DataNode::Entry& entry : weight_map.entries("'weight_map'")) {
    const std::string shard_name = entry.value.text("the name of a shard");
    const auto [shard, is_new] = shards.try_emplace(shard_name);
    if (is_new) {
      const std::vector<Named<TensorSpec>> content = at_span(entry.value.span(), [&] {
        const fs::path path = path_below(index, shard_name);
        return parse_binary(read_file(path), path);
      });
      for (const Named<TensorSpec>& tensor : content) {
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
    return load_shards(*weight_map, path);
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
  const std::optional<FileFormat> format = format_of_extension(path);
  const bool is_yaml = format == FileFormat::Document && extension_of(path) != ".json";
  if (format && format != FileFormat::Image && format != FileFormat::OnnxTensor && !is_yaml) {
    return *format;
  }
  std::error_code ignored;
  if (!is_descriptor_path(path) && !fs::is_other(path, ignored)) {
    fail("the extension of '", path.string(),
         "' names no format to write; use .npz, .safetensors, .json, .npy, .csv or .tsv");
  }
  return FileFormat::Document;
}

std::vector<Named<TensorSpec>> parse_specs(const FileBytes& bytes, const fs::path& path,
                                           const std::string& needed = "") {
  switch (format_of(bytes, path)) {
    case FileFormat::Table:
      // It is parsed once its dtype and shape are known.
      return {{"", TensorSpec{.data = TensorFile{path}}}};
    case FileFormat::Document:
      return read_text_tensors(parse_document(std::string(bytes.text()), display_name(path)), path);
    default:
      return parse_binary(bytes, path, needed);
  }
}

const TensorSpec& find_member(const std::vector<Named<TensorSpec>>& specs, const std::string& key,
                              const fs::path& path) {
  const auto found = std::ranges::find(specs, key, &Named<TensorSpec>::name);
  if (found != specs.end()) {
    return found->value;
  }
  if (specs.empty() || specs[0].name.empty()) {
    fail(display_name(path), " has no tensor '", key, "'; it holds ",
         specs.empty() ? "none" : "one with no name");
  }
  std::vector<std::string> keys;
  keys.reserve(specs.size());
  for (const Named<TensorSpec>& spec : specs) {
    keys.push_back(spec.name);
  }
  const std::string hint = did_you_mean(key, keys);
  keys.resize(std::min<size_t>(keys.size(), 10));
  fail(display_name(path), " has no tensor '", key, "'",
       hint.empty() ? str("; it holds '", join(keys, "', '"), specs.size() > 10 ? "', ..." : "'")
                    : hint);
}

Tensor realize_like(const Named<TensorSpec>& named, const NamedTensors& like, bool is_lone) {
  if (!named.value.unread_because.empty()) {
    return std::get<Tensor>(named.value.data);
  }
  const auto other = is_lone && like.size() == 1
                         ? like.begin()
                         : std::ranges::find(like, named.name, &Named<Tensor>::name);
  if (other != like.end()) {
    try {
      return realize_alone(named.value,
                           {.dtype = other->value.dtype(), .declared_shape = other->value.shape()});
    } catch (const Error&) {
      // The values do not fit that dtype, which a comparison then shows.
      return realize_like(named, {}, is_lone);
    }
  }
  return realize_alone(named.value, {.role = "tensor", .name = named.name});
}

}  // namespace

std::vector<Named<TensorSpec>> load_tensor_specs(const fs::path& path) {
  return parse_specs(read_file(path), path);
}

std::vector<Named<TensorSpec>> load_chosen_specs(const TensorFile& file) {
  if (!file.key) {
    return load_tensor_specs(file.path);
  }
  if (holds_table(file.path)) {
    return {{"", TensorSpec{.data = file}}};
  }
  const auto specs = parse_specs(read_file(file.path), file.path, *file.key);
  return {{*file.key, find_member(specs, *file.key, file.path)}};
}

bool lacks_dtype(const TensorSpec& spec) {
  const auto* file = std::get_if<TensorFile>(&spec.data);
  return !spec.dtype && (std::holds_alternative<WrittenValues>(spec.data) ||
                         (file != nullptr && holds_table(file->path)));
}

Tensor load_tensor(const TensorFile& file, const TensorRequest& request) {
  const FileBytes bytes = read_file(file.path);
  if (format_of(bytes, file.path) == FileFormat::Table) {
    return parse_csv(std::string(bytes.text()), display_name(file.path), file.key.value_or(""),
                     request);
  }
  const std::vector<Named<TensorSpec>> specs =
      parse_specs(bytes, file.path, file.key.value_or(request.name));
  const std::string key = file.key.value_or(specs.size() == 1 ? specs[0].name : request.name);
  const TensorSpec& spec = find_member(specs, key, file.path);
  if (std::holds_alternative<TensorFile>(spec.data)) {
    fail(display_name(file.path), " must hold '", key, "' itself, not name another file");
  }
  if (std::holds_alternative<Tensor>(spec.data)) {
    return realize(spec, {});
  }
  return realize_alone(spec, request);
}

NamedTensors realize_archive(const std::vector<Named<TensorSpec>>& specs,
                             const NamedTensors& like) {
  const NamedTensors none;
  NamedTensors tensors;
  for (const Named<TensorSpec>& spec : specs) {
    const bool is_open = !like.empty() && lacks_dtype(spec.value);
    tensors.push_back({spec.name, realize_like(spec, is_open ? like : none, specs.size() == 1)});
  }
  return tensors;
}

NamedTensors load_archive(const fs::path& path, const NamedTensors& like) {
  const std::vector<Named<TensorSpec>> specs = load_tensor_specs(path);
  for (const Named<TensorSpec>& spec : specs) {
    if (!spec.value.unread_because.empty()) {
      fail(spec.value.unread_because);
    }
  }
  return realize_archive(specs, like);
}

bool holds_table(const fs::path& path) {
  return format_of(read_file(path), path) == FileFormat::Table;
}

std::vector<std::string> column_names(const TensorFile& table) {
  try {
    return csv_column_names(std::string(read_file(table.path).text()), table.key.value_or(""));
  } catch (const Error&) {
    return {};
  }
}

void save_tensors(const fs::path& path, const NamedTensors& tensors, Durability durability) {
  const FileFormat format = format_to_write(path);
  if ((format == FileFormat::Npy || format == FileFormat::Table) && tensors.size() != 1) {
    fail("'", path.string(), "' can hold one tensor, and there are ", tensors.size(),
         "; use .npz, .safetensors or .json");
  }
  OutputFile file(path);
  if (format == FileFormat::Npy) {
    file.write(npy_header(tensors.front().value.type()));
    file.write(tensors.front().value.bytes());
  } else if (format == FileFormat::Table) {
    write_csv(file, tensors.front().value, extension_of(path) == ".tsv" ? '\t' : ',');
  } else if (format == FileFormat::Npz) {
    write_npz(file, tensors);
  } else if (format == FileFormat::Safetensors) {
    write_safetensors(file, tensors);
  } else {
    file.write(str("{\"outputs\": ", json_tensors(tensors), "}\n"));
  }
  file.commit(durability);
}

void allow_large_mapped_files() {
  allows_large_files = true;
}

void check_tensor_extension(const fs::path& path) {
  format_to_write(path);
}

}  // namespace graphrun
