#include "format/onnx/onnx.h"

#include "format/onnx/fields.h"
#include "format/onnx/lowering.h"

namespace graphrun {
namespace {

template <typename Read>
auto reading(const std::filesystem::path& path, Read read) {
  try {
    return onnx::parse_protobuf(read);
  } catch (const Error& error) {
    fail("cannot read '", display_name(path), "': ", error.what());
  }
}

Named<Tensor> supported(const onnx::StoredTensor& stored) {
  if (!stored.value) {
    fail(stored.problem, " is not supported");
  }
  return {stored.name, *stored.value};
}

Model lowered(const onnx::Graph& graph, const std::string& file) {
  onnx::Lowering lowering(graph, file, {});
  Model model = lowering.lower();
  const std::set<std::string> hidden = lowering.hidden_names(model);
  return hidden.empty() ? std::move(model) : onnx::Lowering(graph, file, hidden).lower();
}

}  // namespace

std::shared_ptr<const Model> load_onnx_model(const std::filesystem::path& path) {
  return load_onnx_model(read_file(path), path);
}

std::shared_ptr<const Model> load_onnx_model(const FileBytes& bytes,
                                             const std::filesystem::path& path) {
  return reading(path, [&] {
    const onnx::ModelFile file = onnx::parse_model_file(bytes, path);
    Model model = lowered(onnx::without_local_functions(file), display_name(path));
    model.may_need_pynative = true;
    model.doc =
        str("From ONNX opset ", file.opset,
            file.producer.empty() ? "." : str(", by ", onnx::in_quotes(file.producer), "."));
    return std::make_shared<const Model>(std::move(model));
  });
}

Named<Tensor> parse_onnx_tensor(const FileBytes& bytes, const std::filesystem::path& path) {
  return reading(path,
                 [&] { return supported(onnx::TensorStore(bytes, path).read(bytes.text())); });
}

std::vector<Tensor> parse_onnx_sequence(const FileBytes& bytes, const std::filesystem::path& path) {
  return reading(path, [&] {
    onnx::TensorStore store(bytes, path);
    std::vector<Tensor> tensors;
    for (onnx::Fields field(bytes.text()); field.next();) {
      if (field.tag() == 3) {
        tensors.push_back(supported(store.read(field.bytes())).value);
      }
    }
    return tensors;
  });
}

}  // namespace graphrun
