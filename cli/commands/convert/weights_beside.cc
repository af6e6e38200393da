#include "cli/commands/convert/weights_beside.h"

#include <algorithm>
#include <map>

#include "cli/process/console.h"
#include "format/document/document.h"
#include "format/tensors/tensor_file.h"

namespace graphrun::cli {
namespace {

bool holds_exactly(const std::filesystem::path& file, const NamedTensors& tensors) {
  std::map<std::string, Tensor> stored;
  try {
    for (const auto& [name, tensor] : load_archive(file)) {
      stored.emplace(name, tensor);
    }
  } catch (const Error&) {
    return false;
  }
  return stored.size() == tensors.size() &&
         std::ranges::all_of(tensors, [&](const Named<Tensor>& tensor) {
           return stored.contains(tensor.name) && same_bits(stored.at(tensor.name), tensor.value);
         });
}

bool names_as_weights(const std::filesystem::path& model, const std::filesystem::path& file) {
  try {
    return std::filesystem::is_regular_file(model) &&
           load_document(model).get("weights").text("'weights'") == file.filename();
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

WeightsBeside place_weights_beside(const std::filesystem::path& model,
                                   const NamedTensors& weights) {
  for (int number = 1;; ++number) {
    const std::filesystem::path file =
        model.parent_path() /
        str(model.stem().string(), number > 1 ? str("-", number) : "", ".safetensors");
    std::error_code ignored;
    if (!std::filesystem::exists(file, ignored) || names_as_weights(model, file)) {
      return {file, weights};
    }
    if (holds_exactly(file, weights)) {
      return {file};
    }
    print_note(str("note: ", file.string(), " holds other tensors, and is left alone"));
  }
}

}  // namespace graphrun::cli
