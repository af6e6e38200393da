#include "engine/binding/parameter_use.h"

#include <algorithm>

#include "format/number.h"
#include "format/syntax_walk.h"

namespace graphrun {
namespace {

std::string first_part(const std::string& name) {
  return name.substr(0, name.find('.'));
}

// Those that are bound before anything reads them.
std::set<int> local_slots(const Function& function) {
  std::set<int> locals;
  for (const Function::Input& input : function.inputs) {
    locals.insert(input.slot);
  }
  std::set<int> read;
  for (const Statement& statement : function.body) {
    SlotUse use = slot_use(statement);
    read.merge(use.reads);
    std::ranges::set_difference(use.binds, read, std::inserter(locals, locals.end()));
  }
  return locals;
}

}  // namespace

ParameterUse::ParameterUse(const Model& model) {
  add_words(model.main);
  for (const Function& function : model.functions) {
    add_words(function);
  }
  // These hide a parameter of the same name.
  for (const Function& function : model.functions) {
    globals_.erase(function.name);
  }
  for (const Named<PlainData>& constant : model.constants) {
    globals_.erase(constant.name);
  }
  for (const ParameterDeclaration& declaration : model.parameters) {
    if (declaration.like) {
      globals_.insert(first_part(declaration.like->group));
    } else if (declaration.name.find('*') == std::string::npos) {
      declared_heads_.insert(first_part(declaration.name));
      declares_trainable_ = declares_trainable_ || declaration.trainable.value_or(true);
    }
  }
}

void ParameterUse::add_words(const Function& function) {
  const std::set<int> locals = local_slots(function);
  const std::vector<std::string>& names = function.names.names();
  for (int slot = 0; slot < std::ssize(names); ++slot) {
    if (!locals.contains(slot)) {
      globals_.insert(names[slot]);
    }
  }
  members_.insert(function.names.members().begin(), function.names.members().end());
}

bool ParameterUse::names(const std::string& parameter) const {
  const std::string head = first_part(parameter);
  const bool is_global = globals_.contains(head);
  if (!is_global && !globals_.contains("root")) {
    return false;
  }
  for (size_t start = is_global ? head.size() + 1 : 0; start < parameter.size();) {
    const std::string member = parameter.substr(start, parameter.find('.', start) - start);
    if (!members_.contains(member) && !std::ranges::all_of(member, is_digit)) {
      return false;
    }
    start += member.size() + 1;
  }
  return true;
}

bool ParameterUse::may_reach(const std::string& parameter) const {
  // Where the model declares members of its own, it walks through a group for their sake.
  const std::string head = first_part(parameter);
  const bool walks_group = globals_.contains(head) && !declared_heads_.contains(head);
  const bool walks_all =
      (globals_.contains("params") || globals_.contains("root")) && !declares_trainable_;
  return walks_group || walks_all || names(parameter);
}

}  // namespace graphrun
