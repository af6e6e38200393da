// What the readers of a value say about it, before any node is lowered.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "format/onnx/messages.h"

namespace graphrun::onnx {

// Whether this input of an operator is a shape, an axis or the like, and so must have a value
// when the model is compiled.
bool is_setting(std::string_view op, size_t input);

class Survey {
 public:
  explicit Survey(const Graph& graph) { visit(graph); }

  bool is_read(const std::string& value) const { return read_.contains(value); }
  // Whether a setting follows from its elements. A graph cannot take those from a parameter.
  bool feeds_setting(const std::string& value) const { return settings_.contains(value); }
  // Whether it is a statistic or a scale, which training leaves alone.
  bool is_buffer(const std::string& value) const;
  // Its own name, unless an exporter made that up and its first reader suggests a better one.
  std::string parameter_name(const std::string& value) const;

 private:
  struct Use {
    const Node* node;
    size_t input;
  };

  void visit(const Graph& graph);
  void visit(const Node& node);
  // "fc" if "fc.bias" is added to the node's result.
  std::string module_of_bias(const Node& node) const;

  std::unordered_set<std::string> read_;
  std::unordered_set<std::string> settings_;
  std::unordered_map<std::string, Use> first_uses_;
};

}  // namespace graphrun::onnx
