#include "format/import/onnx/lowering.h"

#include <algorithm>
#include <utility>

#include "format/import/onnx/rules.h"
#include "format/import/onnx/trainable.h"
#include "format/syntax/function_reader.h"
#include "format/syntax/parser.h"
#include "format/text/natural_order.h"

namespace graphrun::onnx {
namespace {

// Constants up to these sizes are written out.
constexpr int64_t kShortConstant = 16;
constexpr int64_t kShortSetting = 256;

class Refusals : public Error {
 public:
  using Error::Error;
};

std::string op_text(const Node& node) {
  const std::string text = in_quotes(node.op);
  return text.substr(1, text.size() - 2);
}

// Empty if a model can take or give such a value.
std::string type_problem(const ValueInfo& value, bool is_input) {
  switch (value.kind) {
    case ValueInfo::Kind::Untyped:
      return "";
    case ValueInfo::Kind::Tensor:
      return value.element_type == 0 || dtype_numbered(value.element_type)
                 ? ""
                 : element_type_text(value.element_type);
    case ValueInfo::Kind::Sequence:
      return is_input ? "the type sequence" : "";
    case ValueInfo::Kind::Map:
      return "the type map";
    case ValueInfo::Kind::Sparse:
      return "the type sparse tensor";
    default:
      return "the type optional";
  }
}

// Exporters write these for sizes that need not be equal.
bool is_anonymous(const std::string& symbol) {
  return symbol.empty() || symbol == "?" || symbol == "*" || symbol == "None" || symbol == "-1";
}

}  // namespace

Model Lowering::lower() {
  Model model;
  model.span = span_of_made_text(file_, "");
  model.main.span = model.span;
  Lines lines;
  lines_ = &lines;
  scopes_.emplace_back();
  std::unordered_set<std::string> stored;
  for (const StoredTensor& initializer : graph_.initializers) {
    stored.insert(initializer.name);
  }
  for (const ValueInfo& input : graph_.inputs) {
    if (!stored.contains(input.name)) {
      declare_input(input, model);
    }
  }
  const Terms outputs = lower_nodes(graph_);
  Texts output_texts;
  for (size_t index = 0; index < outputs.size(); ++index) {
    const ValueInfo& output = graph_.outputs[index];
    refuse(type_problem(output, false), "output " + in_quotes(output.name));
    if (std::ranges::count(model.output_names, output.name) == 0) {
      model.output_names.push_back(output.name);
      output_texts.push_back(outputs[index]->text);
      mentions_.add(output_texts.back());
    }
  }
  report_refusals();

  drop_unused_lines(lines, mentions_);
  model.main.body = parse_lines(lines, model.main.names);
  for (size_t index = 0; index < output_texts.size(); ++index) {
    const std::string place = str(file_, ": output ", in_quotes(model.output_names[index]));
    model.main.outputs.push_back(parse_text(place, output_texts[index], model.main.names));
  }
  std::erase_if(parameters_, [&](const ParameterDeclaration& parameter) {
    return !mentions_.read.contains(parameter.name);
  });
  std::ranges::sort(parameters_, natural_less, &ParameterDeclaration::name);
  model.parameters = std::move(parameters_);
  for (const std::string& name : mentions_.called) {
    library_.add_to(model.functions, name);
  }
  model.functions.insert(model.functions.end(), functions_.begin(), functions_.end());
  return model;
}

std::set<std::string> Lowering::hidden_names(const Model& model) const {
  std::set<std::string> names = mentions_.called;
  for (const Function& function : model.functions) {
    for (const std::string& name : function.names.names()) {
      const bool is_operator = name.size() > 2 && name[0] >= 'A' && name[0] <= 'Z';
      if (is_operator || name.starts_with(kLibraryPrefix)) {
        names.insert(name);
      }
    }
  }
  std::erase_if(names, [&](const std::string& name) { return !names_.is_given(name); });
  return names;
}

std::string Lowering::new_variable(std::string_view wish) {
  return *variables_.insert(names_.variable(wish)).first;
}

void Lowering::declare_input(const ValueInfo& input, Model& model) {
  const std::string where = "input " + in_quotes(input.name);
  if (scopes_.back().contains(input.name)) {
    fail("the ", where, " is listed twice");
  }
  refuse(type_problem(input, true), where);
  // The graph is specialised on an input that a setting follows from.
  Term term{.text = new_variable(input.name), .is_static = survey_.feeds_setting(input.name)};
  TensorSpec spec{.dtype = dtype_numbered(input.element_type), .has_loose_symbols = true};
  Texts sizes;
  if (input.shape) {
    if (input.shape->size() > kMaxRank) {
      fail("the ", where, " is past the limit of rank ", kMaxRank);
    }
    term.rank = static_cast<int>(input.shape->size());
    spec.shape.emplace();
    for (const auto& [size, symbol] : *input.shape) {
      if (!is_anonymous(symbol) && !symbols_.contains(symbol)) {
        symbols_[symbol] = names_.variable(symbol);
      }
      sizes.push_back(is_anonymous(symbol) ? str(size) : symbols_.at(symbol));
      spec.shape->push_back(parse_formula(sizes.back()));
    }
  }
  spec.span = span_of_made_text(str(file_, ": ", where),
                                str(term.text, ": ", spec.dtype ? str(*spec.dtype) : "any",
                                    input.shape ? str("[", join(sizes), "]") : ""));
  add_input(model.main, term.text, spec.span);
  model.inputs.push_back({input.name, std::move(spec)});
  scopes_.back()[input.name] = keep(std::move(term));
}

const Term* Lowering::constant(const std::string& name, const StoredTensor& stored,
                               bool is_initializer) {
  if (!stored.value) {
    return keep({.text = "none", .problem = stored.problem});
  }
  const Tensor& tensor = *stored.value;
  const std::string wish = survey_.parameter_name(name);
  const bool is_setting = survey_.feeds_setting(name);
  const bool is_nameless_number = tensor.count() == 1 && is_generated_name(name) &&
                                  (tensor.type().rank() == 0 || is_generated_name(wish));
  const bool is_weight = is_initializer && is_float(tensor.dtype()) && tensor.count() > 0 &&
                         !is_setting && !is_nameless_number;
  // Longer floats that a shape follows from are weights, as in a detector.
  const int64_t most = is_setting && !is_float(tensor.dtype()) ? kShortSetting : kShortConstant;
  if (!is_weight && is_writable(tensor, most)) {
    return keep(written_constant(tensor));
  }
  ParameterDeclaration parameter{names_.parameter(wish)};
  parameter.span = span_of_made_text(str(file_, ": tensor ", in_quotes(name)),
                                     str(parameter.name, ": ", tensor.type()));
  parameter.tensor = {parameter.span, tensor.dtype(), std::vector<Formula>(), tensor};
  for (int64_t size : tensor.shape()) {
    parameter.tensor.shape->push_back(parse_formula(str(size)));
  }
  if (is_initializer && parameter.name != name) {
    parameter.aliases = {name};
  }
  if (is_float(tensor.dtype()) && !(is_initializer && is_trained_weight(survey_, name, tensor))) {
    parameter.trainable = false;
  }
  parameters_.push_back(parameter);
  return keep({.text = parameter.name, .rank = tensor.type().rank(), .is_parameter = true});
}

// Those with names of their own come first, so that they keep them.
void Lowering::declare_initializers(const Graph& graph) {
  for (const bool is_generated : {false, true}) {
    for (const StoredTensor& stored : graph.initializers) {
      if (is_generated_name(stored.name) == is_generated && survey_.is_read(stored.name)) {
        scopes_.back().try_emplace(stored.name, constant(stored.name, stored, true));
      }
    }
  }
}

Terms Lowering::lower_subgraph(const Graph& graph, const Terms& inputs, Lines& lines) {
  if (inputs.size() != graph.inputs.size()) {
    fail("its graph has ", counted(graph.inputs.size(), "input"), ", but needs ", inputs.size());
  }
  const size_t depth = scopes_.size();
  Lines* outer = std::exchange(lines_, &lines);
  scopes_.emplace_back();
  for (size_t index = 0; index < inputs.size(); ++index) {
    scopes_.back()[graph.inputs[index].name] = inputs[index];
  }
  Terms outputs = lower_nodes(graph);
  scopes_.resize(depth);
  lines_ = outer;
  return outputs;
}

Terms Lowering::lower_nodes(const Graph& graph) {
  declare_initializers(graph);
  for (const Node& node : graph.nodes) {
    lower_node(node);
  }
  Terms outputs;
  for (const ValueInfo& output : graph.outputs) {
    outputs.push_back(find(output.name));
    refuse(outputs.back()->problem, "output " + in_quotes(output.name));
  }
  return outputs;
}

void Lowering::lower_node(const Node& node) {
  Terms outputs;
  try {
    Terms inputs;
    for (const std::string& name : node.inputs) {
      inputs.push_back(name.empty() ? nullptr : find(name));
    }
    Site site(*this, node, str(file_, ": ", op_text(node), " ", title_of(node)), inputs);
    apply_rule(site);
    outputs = site.outputs();
  } catch (const Unsupported& unsupported) {
    const std::string detail = unsupported.what();
    refuse(str(op_text(node), detail.empty() ? "" : " with ", detail), title_of(node));
    outputs.assign(node.outputs.size(), keep({.text = "none"}));
  } catch (const Refusals&) {
    throw;
  } catch (const Error& error) {
    // A node that was refused may have left this one without what it needs.
    report_refusals();
    fail(op_text(node), " ", title_of(node), ": ", error.what());
  }
  for (size_t index = 0; index < outputs.size(); ++index) {
    if (!node.outputs[index].empty() && outputs[index] != nullptr) {
      scopes_.back()[node.outputs[index]] = outputs[index];
    }
  }
}

const Term* Lowering::find(const std::string& name) const {
  for (size_t depth = scopes_.size(); depth-- > 0;) {
    if (const auto found = scopes_[depth].find(name); found != scopes_[depth].end()) {
      return found->second;
    }
  }
  fail("the value ", in_quotes(name),
       " is read, but no input, initialiser or earlier node gives it");
}

void Lowering::refuse(const std::string& what, const std::string& where) {
  if (!what.empty()) {
    refusals_[what].push_back(where);
  }
}

void Lowering::report_refusals() const {
  constexpr size_t kMostPlaces = 5;
  if (refusals_.empty()) {
    return;
  }
  std::string list;
  for (const auto& [what, places] : refusals_) {
    const size_t shown = std::min(places.size(), kMostPlaces);
    list += str("\n  ", what, ": ", join(std::span(places).first(shown)),
                shown < places.size() ? str(" and ", places.size() - shown, " more") : "");
  }
  throw Refusals("it uses what is not supported:" + list);
}

}  // namespace graphrun::onnx
