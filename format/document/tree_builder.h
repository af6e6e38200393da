// Assembles a document from the events of a YAML or JSON parser.
#pragma once

#include <optional>
#include <vector>

#include "format/document/document.h"

namespace graphrun {

class TreeBuilder {
 public:
  void open_list(const Span& start) { open(start, false); }
  void open_mapping(const Span& start) { open(start, true); }
  // Returns the list or mapping, for the caller to add().
  DataNode close();

  bool wants_key() const;
  void add_key(std::string key, Span span);
  void add(DataNode node);

  size_t depth() const { return open_.size(); }
  const DataNode& root() const { return root_; }

 private:
  struct Collection {
    Span span;
    bool is_mapping = false;
    bool wants_key = false;
    std::vector<DataNode> items;
    std::vector<DataNode::Entry> entries;
  };

  void open(const Span& start, bool is_mapping);

  std::vector<Collection> open_;
  DataNode root_;
};

[[noreturn]] void fail_too_deep(const Span& span);

}  // namespace graphrun
