// Names that the format allows and a person can read, from those in an ONNX file.
#pragma once

#include <set>
#include <unordered_map>
#include <unordered_set>

#include "format/import/onnx/messages.h"

namespace graphrun::onnx {

// "onnx::MatMul_787", "val_12" and "/fc/Constant_output_0", but not "fc.weight".
bool is_generated_name(std::string_view name);

// "layer1.0.conv1" for the node "/layer1/layer1.0/conv1/Conv"; empty if it names no module.
std::string module_path(std::string_view node_name);

// A short one, such as "layer1_0_conv1" for "/layer1/layer1.0/conv1/Conv_output_0".
std::string variable_name(std::string_view value_name, std::string_view op);

// Hands out each name once.
class Names {
 public:
  explicit Names(const std::set<std::string>& reserved);

  std::string variable(std::string_view wish);
  // Dotted, and neither the name nor a group of another.
  std::string parameter(std::string_view wish);
  // Whether a variable, a parameter or a top group has been given this name.
  bool is_given(const std::string& name) const;

 private:
  bool is_free_for_parameter(const std::string& name) const;

  std::set<std::string> reserved_;
  std::unordered_set<std::string> leaves_;
  std::unordered_set<std::string> groups_;
  std::unordered_map<std::string, int64_t> last_numbers_;
};

}  // namespace graphrun::onnx
