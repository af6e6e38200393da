// Builds a document, and writes it as YAML or JSON.
#pragma once

#include <string>
#include <vector>

#include "format/document/document.h"

namespace graphrun {

DataNode text_node(std::string text);
DataNode number_node(const Scalar& number);
DataNode list_node(std::vector<DataNode> items);

class MappingBuilder {
 public:
  MappingBuilder() = default;
  // Starts from the entries of a mapping.
  explicit MappingBuilder(const DataNode& mapping);

  MappingBuilder& add(std::string key, DataNode value);
  // Leaves out an empty text, list or mapping.
  MappingBuilder& add_unless_empty(std::string key, DataNode value);
  DataNode node() const { return {Span(), entries_}; }

 private:
  std::vector<DataNode::Entry> entries_;
};

// It reads back as the same document, whatever its texts hold.
std::string yaml_text(const DataNode& document);
// The same, but NaN and the infinities become the strings "nan", "inf" and "-inf".
std::string json_text(const DataNode& document);

}  // namespace graphrun
