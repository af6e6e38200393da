// ONNX files, lowered to the same Model as YAML and JSON.
#pragma once

#include <filesystem>
#include <memory>

#include "format/model.h"

namespace graphrun {

std::shared_ptr<const Model> load_onnx_model(const std::filesystem::path& path);

}  // namespace graphrun
