// Walks the graphs of a model, and writes each node as statements by its rule.
#pragma once

#include <deque>

#include "format/import/onnx/library.h"
#include "format/import/onnx/names.h"
#include "format/import/onnx/script.h"
#include "format/import/onnx/survey.h"
#include "format/import/onnx/term.h"

namespace graphrun::onnx {

using Terms = std::vector<const Term*>;

// Says what about a node is not supported. All of them are reported together.
class Unsupported : public Error {
 public:
  using Error::Error;
};

class Lowering {
 public:
  // No value of the model is given one of the `reserved` names.
  Lowering(const Graph& graph, std::string file, const std::set<std::string>& reserved)
      : graph_(graph), file_(std::move(file)), survey_(graph), names_(reserved) {}

  Model lower();
  // The names that the model calls, and has given to a value too. If there are any, it must be
  // lowered again with those reserved.
  std::set<std::string> hidden_names(const Model& model) const;

  // For rules.
  const Survey& survey() const { return survey_; }
  Names& names() { return names_; }
  Library& library() { return library_; }
  Term* keep(Term term) { return &terms_.emplace_back(std::move(term)); }
  void add(Line line) { lines_->push_back(std::move(line)); }
  void add(Function function) { functions_.push_back(std::move(function)); }
  Mentions& mentions() { return mentions_; }
  bool is_variable(const std::string& name) const { return variables_.contains(name); }
  std::string new_variable(std::string_view wish);
  // Written out if it is small and no weight, and else a parameter.
  const Term* constant(const std::string& name, const StoredTensor& stored, bool is_initializer);
  // Writes a subgraph to `lines`, and returns its outputs.
  Terms lower_subgraph(const Graph& graph, const Terms& inputs, Lines& lines);

 private:
  using Scope = std::unordered_map<std::string, const Term*>;

  void declare_input(const ValueInfo& input, Model& model);
  void declare_initializers(const Graph& graph);
  Terms lower_nodes(const Graph& graph);
  void lower_node(const Node& node);
  const Term* find(const std::string& name) const;
  void refuse(const std::string& what, const std::string& where);
  void report_refusals() const;

  const Graph& graph_;
  std::string file_;
  Survey survey_;
  Names names_;
  Library library_;
  Mentions mentions_;
  std::deque<Term> terms_;
  std::vector<Scope> scopes_;
  Lines* lines_ = nullptr;
  std::unordered_set<std::string> variables_;
  std::map<std::string, std::string> symbols_;
  std::vector<ParameterDeclaration> parameters_;
  std::vector<Function> functions_;
  // What is not supported, and where.
  std::map<std::string, Texts> refusals_;
};

}  // namespace graphrun::onnx
