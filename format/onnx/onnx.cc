#include "format/onnx/onnx.h"

#include "kernels/tensor/error.h"

namespace graphrun {

std::shared_ptr<const Model> load_onnx_model(const std::filesystem::path& path) {
  fail(path.string(), ": this version reads models in YAML and JSON, not in ONNX");
}

}  // namespace graphrun
