#include "format/document/tree_builder.h"

#include <algorithm>

namespace graphrun {

void TreeBuilder::open(const Span& start, bool is_mapping) {
  if (open_.size() >= kMaxNesting) {
    fail_too_deep(start);
  }
  open_.push_back({.span = start, .is_mapping = is_mapping, .wants_key = is_mapping});
}

DataNode TreeBuilder::close() {
  Collection done = std::move(open_.back());
  open_.pop_back();
  if (done.is_mapping) {
    return {std::move(done.span), std::move(done.entries)};
  }
  return {std::move(done.span), std::move(done.items)};
}

bool TreeBuilder::wants_key() const {
  return !open_.empty() && open_.back().wants_key;
}

void TreeBuilder::add_key(std::string key, Span span) {
  open_.back().entries.push_back({std::move(key), std::move(span), DataNode()});
  open_.back().wants_key = false;
}

void TreeBuilder::add(DataNode node) {
  if (open_.empty()) {
    root_ = std::move(node);
    return;
  }
  Collection& parent = open_.back();
  parent.span.end = std::max(parent.span.end, node.span().end);
  if (parent.is_mapping) {
    parent.entries.back().value = std::move(node);
    parent.wants_key = true;
  } else {
    parent.items.push_back(std::move(node));
  }
}

void fail_too_deep(const Span& span) {
  fail_at(span, "the nesting is deeper than the limit of ", kMaxNesting);
}

}  // namespace graphrun
