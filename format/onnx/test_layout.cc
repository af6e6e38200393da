#include "format/onnx/test_layout.h"

#include <algorithm>

#include "format/natural_order.h"
#include "format/onnx/onnx.h"

namespace graphrun {
namespace {

std::filesystem::path numbered_file(const std::filesystem::path& data_set, std::string_view role,
                                    size_t number) {
  return data_set / str(role, "_", number, ".pb");
}

void refuse_surplus(const std::filesystem::path& data_set, std::string_view role, size_t count) {
  std::error_code ignored;
  if (std::filesystem::exists(numbered_file(data_set, role, count), ignored)) {
    fail("there is a file ", numbered_file(data_set, role, count).string(),
         ", but the model has only ", counted(count, role));
  }
}

}  // namespace

std::vector<std::filesystem::path> onnx_data_sets(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::vector<std::string> names;
  if (std::filesystem::exists(folder / "model.onnx", ignored)) {
    for (const auto& entry :
         std::filesystem::directory_iterator(folder.empty() ? "." : folder, ignored)) {
      const std::string name = entry.path().filename();
      if (name.starts_with("test_data_set_") && entry.is_directory(ignored)) {
        names.push_back(folder / name);
      }
    }
  }
  std::ranges::sort(names, natural_less);
  return {names.begin(), names.end()};
}

std::vector<Named<TensorSpec>> load_onnx_inputs(const std::filesystem::path& data_set,
                                                const Model& model) {
  refuse_surplus(data_set, "input", model.inputs.size());
  std::vector<Named<TensorSpec>> inputs;
  for (const Named<TensorSpec>& input : model.inputs) {
    const std::filesystem::path path = numbered_file(data_set, "input", inputs.size());
    inputs.push_back({input.name, {.data = parse_onnx_tensor(read_file(path), path).value}});
  }
  return inputs;
}

NamedTensors load_onnx_outputs(const std::filesystem::path& data_set, const Model& model) {
  refuse_surplus(data_set, "output", model.output_names.size());
  NamedTensors outputs;
  for (size_t number = 0; number < model.output_names.size(); ++number) {
    const std::string& name = model.output_names[number];
    const std::filesystem::path path = numbered_file(data_set, "output", number);
    const FileBytes bytes = read_file(path);
    const std::vector<Tensor> members = parse_onnx_sequence(bytes, path);
    for (size_t member = 0; member < members.size(); ++member) {
      outputs.push_back({str(name, ".", member), members[member]});
    }
    if (members.empty()) {
      outputs.push_back({name, parse_onnx_tensor(bytes, path).value});
    }
  }
  return outputs;
}

}  // namespace graphrun
