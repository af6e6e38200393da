// YAML 1.2 with anchors and `<<`. The library only splits the text; scalars are resolved here.
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <optional>
#include <sstream>
#include <unordered_map>
#include <unordered_set>

#include "format/document/tree_builder.h"
#include "format/document/yaml_advice.h"
#include "format/text/excerpt.h"
#include "format/text/unicode.h"

namespace graphrun {
namespace {

constexpr int64_t kMaxAliasedNodes = 10'000'000;

// Puts the entries that `<<` names in its place. Written keys win, and then earlier mappings.
DataNode with_merges(const DataNode& mapping) {
  if (mapping.find("<<") == nullptr) {
    return mapping;
  }
  const std::span<const DataNode::Entry> written = mapping.entries("a mapping");
  std::unordered_set<std::string_view> keys;
  for (const DataNode::Entry& entry : written) {
    keys.insert(entry.key);
  }
  std::vector<DataNode::Entry> merged;
  for (const DataNode::Entry& entry : written) {
    if (entry.key != "<<") {
      merged.push_back(entry);
      continue;
    }
    const DataNode& bases = entry.value;
    for (const DataNode& base : bases.is_list() ? bases.items("'<<'") : std::span(&bases, 1)) {
      for (const DataNode::Entry& inherited : base.entries("what '<<' merges")) {
        if (keys.insert(inherited.key).second) {
          merged.push_back(inherited);
        }
      }
    }
  }
  return {mapping.span(), std::move(merged)};
}

class YamlEvents : public YAML::EventHandler {
 public:
  explicit YamlEvents(std::shared_ptr<const Source> source)
      : source_(std::move(source)), text_(source_->text()) {}

  const DataNode& root() const { return tree_.root(); }

  Span place(size_t begin, size_t size = 1) const {
    begin = std::min(begin, text_.size());
    const size_t end = std::min(begin + size, text_.size());
    return {source_, static_cast<uint32_t>(begin), static_cast<uint32_t>(end)};
  }

  // The innermost; nowhere, if all are closed.
  Span open_bracket() const {
    Span innermost;
    for (const OpenCollection& collection : open_) {
      if (collection.is_flow && collection.start.text().find_first_of("[{") == 0) {
        innermost = collection.start;
      }
    }
    return innermost;
  }

  void OnDocumentStart(const YAML::Mark&) override {}
  void OnDocumentEnd() override {}
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    tree_.open_list(open(mark, anchor, style));
  }

  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    tree_.open_mapping(open(mark, anchor, style));
  }

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    // The mark of an empty value is at whatever follows it.
    Span span = place(last_scalar_end_, 0);
    for (std::string_view word : {"~", "null", "Null", "NULL"}) {
      if (place(mark.pos, word.size()).text() == word) {
        span = place(mark.pos, word.size());
      }
    }
    add({DataNode(span)}, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    const Span span = scalar_span(content_start(mark), text);
    last_scalar_end_ = span.end;
    if (tag == "?") {
      check_plain(span);
    }
    const bool is_text = tag == "!" || tag == "tag:yaml.org,2002:str";
    if (!is_text && tag != "?" && !tag.starts_with("tag:yaml.org,2002:")) {
      fail_at(place(mark.pos), "YAML reads '", tag, "' as a tag; put the value in quotes");
    }
    add({is_text ? DataNode(span, text) : plain_scalar(text, span)}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto anchored = anchors_.find(anchor);
    if (anchored == anchors_.end()) {
      fail_at(place(mark.pos), "this alias stands inside what it names, which makes a cycle");
    }
    const Subtree& subtree = anchored->second;
    aliased_nodes_ += subtree.node_count;
    if (aliased_nodes_ > kMaxAliasedNodes) {
      fail_at(place(mark.pos), "aliases add more than the limit of 10 million nodes");
    }
    if (tree_.depth() + subtree.height > kMaxNesting) {
      fail_too_deep(place(mark.pos));
    }
    add(subtree, YAML::NullAnchor);
  }

 private:
  // With the size that it would have if its aliases were copies.
  struct Subtree {
    DataNode node;
    int64_t node_count = 1;
    size_t height = 0;
  };

  struct OpenCollection {
    YAML::anchor_t anchor;
    bool is_flow;
    Span start;
    Subtree subtree{.height = 1};
  };

  // A mark is at the anchor or tag, if there is one.
  size_t content_start(const YAML::Mark& mark) const {
    size_t at = mark.pos;
    while (at < text_.size() && (text_[at] == '&' || text_[at] == '!')) {
      at = text_.find_first_not_of(" \t\n", text_.find_first_of(" \t\n", at));
    }
    return std::min(at, text_.size());
  }

  Span scalar_span(size_t begin, const std::string& text) const {
    const std::string_view raw = text_.substr(begin);
    if (raw.starts_with('"') || raw.starts_with('\'')) {
      return quoted_span(begin);
    }
    if (raw.starts_with(text)) {
      return place(begin, text.size());
    }
    return place(begin,
                 Excerpt(text, place(begin, raw.size())).span_of(0, text.size()).end - begin);
  }

  // The library lets the end of the file close a quote.
  Span quoted_span(size_t begin) const {
    const char quote = text_[begin];
    for (size_t at = begin + 1; at < text_.size(); ++at) {
      if (quote == '"' ? text_[at] == '\\' : text_.substr(at, 2) == "''") {
        ++at;
      } else if (text_[at] == quote) {
        return place(begin, at + 1 - begin);
      }
    }
    fail_at(place(begin), "this quote is never closed");
  }

  void check_plain(const Span& span) const {
    const size_t space = span.text().find(kNoBreakSpace);
    if (space == 0 || (space != std::string_view::npos && span.text()[space - 1] == ':')) {
      fail_at(place(span.begin + space, kNoBreakSpace.size()), kNoBreakSpaceAdvice);
    }
    if (open_.empty()) {
      return;
    }
    if (open_.back().is_flow) {
      check_not_split(span);
    }
    // The library ends a mapping at a line that is indented by a tab, and reads on.
    const size_t before = text_.substr(0, span.begin).find_last_not_of(" \t") + 1;
    const bool starts_line = before == 0 || text_[before - 1] == '\n';
    if (starts_line && !open_.back().is_flow && tree_.wants_key() &&
        place(before, span.begin - before).text().find('\t') != std::string_view::npos) {
      fail_yaml_syntax(span, "bad indentation");
    }
  }

  Span open(const YAML::Mark& mark, YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
    open_.push_back({anchor, style == YAML::EmitterStyle::Flow, place(content_start(mark))});
    return open_.back().start;
  }

  void close() {
    OpenCollection done = std::move(open_.back());
    open_.pop_back();
    done.subtree.node = with_merges(tree_.close());
    add(done.subtree, done.anchor);
  }

  void add(const Subtree& subtree, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      anchors_[anchor] = subtree;
    }
    if (!open_.empty()) {
      Subtree& parent = open_.back().subtree;
      parent.node_count += subtree.node_count;
      parent.height = std::max(parent.height, subtree.height + 1);
    }
    const DataNode& node = subtree.node;
    if (!tree_.wants_key()) {
      tree_.add(node);
    } else if (starts_with_smart_quote(node.span().text())) {
      fail_at(node.span(), kSmartQuoteAdvice);
    } else if (node.is_list() && open_.back().is_flow) {
      // So the library reads the last item of a list that the end of the text cuts off.
      fail_at(node.span(), "a key must be text, not a list; is a ']' missing?");
    } else {
      tree_.add_key(node.is_null() ? std::string(node.span().text()) : node.text("a key"),
                    node.span());
    }
  }

  std::shared_ptr<const Source> source_;
  std::string_view text_;
  TreeBuilder tree_;
  std::vector<OpenCollection> open_;
  std::unordered_map<YAML::anchor_t, Subtree> anchors_;
  int64_t aliased_nodes_ = 0;
  size_t last_scalar_end_ = 0;
};

}  // namespace

DataNode parse_yaml(const std::shared_ptr<const Source>& source) {
  // The library makes empty documents for ever out of a stray comma.
  constexpr int kMaxEmptyDocuments = 100;
  std::istringstream stream(source->text());
  DataNode document(Span{source});
  std::optional<YamlEvents> latest(source);
  try {
    YAML::Parser parser(stream);
    for (int count = 0; count < kMaxEmptyDocuments; ++count) {
      YamlEvents& events = latest.emplace(source);
      if (!parser.HandleNextDocument(events)) {
        return document;
      }
      if (events.root().is_null()) {
        continue;
      }
      if (!document.is_null()) {
        fail_yaml_syntax(events.root().span(),
                         "a second document begins here, and a file may hold only one");
      }
      document = events.root();
    }
  } catch (const YAML::Exception& error) {
    const bool is_unclosed = error.msg.ends_with("flow not found");
    fail_yaml_syntax(latest->place(std::max(error.mark.pos, 0)), error.msg,
                     is_unclosed ? latest->open_bracket() : Span());
  }
  fail(source->name(), " is invalid YAML: it has a stray comma outside any [] or {}");
}

}  // namespace graphrun
