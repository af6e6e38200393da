#include "format/import/onnx/rules.h"

#include <algorithm>

#include "format/import/onnx/onnx.h"
#include "format/import/onnx/precision.h"

namespace graphrun::onnx {
namespace {

const std::unordered_map<std::string_view, Rule>& all_rules() {
  static const auto table = [] {
    std::unordered_map<std::string_view, Rule> rules;
    for (const Rules& family : {elementwise_rules(), reduction_rules(), shape_rules(),
                                layer_rules(), recurrent_rules(), control_rules()}) {
      for (const Rule& rule : family) {
        rules.emplace(rule.op, rule);
      }
    }
    return rules;
  }();
  return table;
}

const Function* library_function(Site& site) {
  const std::string& op = site.node().op;
  // The library's helpers have names in lower case.
  const bool is_operator = op.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") != std::string::npos;
  return is_operator ? site.lowering().library().find(str(kLibraryPrefix, identifier_from(op)))
                     : nullptr;
}

void follow_rule(Site& site) {
  const auto rule = all_rules().find(site.node().op);
  if (rule == all_rules().end()) {
    call_library(site);
    return;
  }
  if (rule->second.signature != "?") {
    site.bind(rule->second.signature);
  }
  if (!fold_arithmetic(site) && !write_as_whole_layer(site)) {
    rule->second.lower(site);
  }
}

}  // namespace

Rule spelled(std::string_view op, std::string_view signature, std::string_view pattern,
             Ranked ranked) {
  return {op, signature, [=](Site& site) {
            Rank rank = ranked == Ranked::Broadcast ? site.broadcast_rank() : Rank();
            if (ranked == Ranked::AsFirst) {
              rank = site["x"].rank;
            }
            site.give(site.fill(pattern), rank);
          }};
}

// A function with an input `opset` is told that. One with an input `outputs` is told their number,
// and returns a tuple of so many.
void call_library(Site& site, Rank rank, Texts own) {
  const Function* function = library_function(site);
  if (function == nullptr) {
    throw Unsupported("");
  }
  const Node& node = site.node();
  Texts formals;
  bool is_told_outputs = false;
  for (const Function::Input& input : function->inputs) {
    if (input.name == "opset") {
      own.push_back(str("opset=", node.opset));
    } else if (input.name == "outputs") {
      own.push_back(str("outputs=", node.outputs.size()));
      is_told_outputs = true;
    } else {
      formals.push_back(input.name + (input.default_value ? "=none" : ""));
    }
  }
  site.bind(join(formals));

  Texts arguments;
  for (size_t index = 0; index < site.inputs().size(); ++index) {
    const Term* input = site.inputs()[index];
    if (input == nullptr) {
      arguments.emplace_back("none");
    } else {
      arguments.push_back(is_setting(node.op, index) ? input->plain_or_text() : input->text);
    }
  }
  for (const Attribute& attribute : node.attributes) {
    arguments.push_back(str(attribute.name, "=", site[attribute.name].plain_or_text()));
  }
  arguments.insert(arguments.end(), own.begin(), own.end());
  const std::string call = str(function->name, "(", join(arguments), ")");
  if (is_told_outputs || function->outputs.size() > 1) {
    site.give_members(call, is_told_outputs ? node.outputs.size() : function->outputs.size(), rank);
  } else {
    site.give(call, rank);
  }
}

void apply_rule(Site& site) {
  for (const Term* input : site.inputs()) {
    if (input != nullptr && !input->problem.empty()) {
      throw Unsupported(input->problem);
    }
  }
  if (site.outputs().empty()) {
    fail("it has no output");
  }
  lower_with_one_rounding(site, follow_rule);
  for (size_t output = 0; output < site.outputs().size(); ++output) {
    if (site.wants(output) && site.outputs()[output] == nullptr) {
      throw Unsupported(counted(site.outputs().size(), "output"));
    }
  }
}

}  // namespace graphrun::onnx
