// Names, calls and statements.
#include "engine/interpreter/interpreter.h"

#include "engine/interpreter/builtins.h"
#include "engine/interpreter/control_flow.h"
#include "engine/interpreter/convert.h"
#include "engine/interpreter/indexing.h"
#include "engine/interpreter/tree.h"
#include "engine/operators/table.h"
#include "engine/runtime/runtime.h"
#include "engine/trace/finally.h"
#include "kernels/tensor/overloaded.h"

namespace graphrun {
namespace {

constexpr int kDeepestCall = 1000;

void require_statement_count(int64_t count) {
  if (count > 100'000'000) {
    fail(
        "building the graph would pass the limit of 100 million statements; a loop written with "
        "scan or while is not unrolled");
  }
}

Value output_arrays(const Value& value) {
  if (value.items() != nullptr) {
    return Value::tuple(each(*value.items(), output_arrays));
  }
  if (const auto* group = value.as<const Group*>()) {
    return output_arrays(Value::tuple((*group)->leaves(true)));
  }
  return to_array(value);
}

Value call_transformed(Interpreter& interpreter, const Transformed& function,
                       CallArguments arguments) {
  try {
    return function.rule(interpreter, function.settings, std::move(arguments));
  } catch (const SourceError&) {
    throw;
  } catch (const Error& error) {
    fail(function.name, ": ", error.what());
  }
}

// Tells chains of calls apart, since each has its own place in error messages.
int64_t chain_key(const OriginPtr& site) {
  size_t key = 0;
  for (const Origin* call = site.get(); call != nullptr; call = call->caller.get()) {
    key = hash_together(key, call->span.begin);
  }
  return static_cast<int64_t>(key);
}

bool is_observed() {
  const Builder& builder = Builder::current();
  return builder.runtime().observers().on_value && !builder.is_recording();
}

void show_value(const std::string& name, const Value& value, const Frame& frame) {
  Builder& builder = Builder::current();
  if (const auto* array = value.as<Array>()) {
    builder.runtime().observers().on_value({name, frame.caller ? frame.caller->callee : "",
                                            builder.origin()->span, builder.value_of(*array)});
  }
  for (size_t index = 0; value.items() != nullptr && index < value.items()->size(); ++index) {
    show_value(str(name, ".", index), (*value.items())[index], frame);
  }
}

}  // namespace

Globals& Interpreter::change_globals() {
  scopes_.clear();
  return globals_;
}

std::optional<Value> Interpreter::find_global(const std::string& name) const {
  if (const auto named = globals_.named.find(name); named != globals_.named.end()) {
    return named->second;
  }
  if (const auto symbol = globals_.symbols.find(name); symbol != globals_.symbols.end()) {
    return symbol->second;
  }
  if (const Group* root = globals_.root) {
    if (const Value* member = root->find(name)) {
      return *member;
    }
    if (name == "root" || name == "params") {
      return name == "root" ? Value(root) : Value::tuple(root->leaves(false));
    }
  }
  const Operator* op = find_operator(name);
  op = op != nullptr ? op : find_builtin(name);
  return op != nullptr ? std::optional<Value>(op) : std::nullopt;
}

std::string Interpreter::unknown_name(const std::string& name, bool is_called,
                                      std::vector<std::string> known) const {
  const auto add_operators = [&](const Operators& operators) {
    known =
        joined(std::move(known), each(operators, [](const Operator& op) { return str(op.name); }));
  };
  known =
      joined(std::move(known), each(globals_.named, [](const auto& entry) { return entry.first; }));
  known = joined(std::move(known),
                 each(globals_.symbols, [](const auto& entry) { return entry.first; }));
  if (globals_.root != nullptr) {
    known = joined(std::move(known),
                   each(globals_.root->members(), [](const auto& member) { return member.name; }));
  }
  if (is_called) {
    add_operators(builtins());
    for (const Family& family : operator_families()) {
      add_operators(family.operators);
    }
  }
  std::ranges::sort(known);
  return str("unknown ", is_called ? "operator" : "name", " '", name, "'",
             did_you_mean(name, known));
}

const Interpreter::Scope& Interpreter::scope_of(const Function& function) {
  const auto [entry, is_new] = scopes_.try_emplace(&function);
  if (is_new) {
    entry->second.globals =
        each(function.names.names(), [&](const std::string& name) { return find_global(name); });
    entry->second.signature = each(function.inputs, [](const Function::Input& input) {
      return Input{input.name, input.default_value
                                   ? std::optional(plain_value(*input.default_value))
                                   : std::nullopt};
    });
  }
  return entry->second;
}

Value Interpreter::run_body(const Function& function, Values inputs, OriginPtr caller) {
  const std::vector<std::string>& names = function.names.names();
  Frame frame{names, scope_of(function).globals, std::vector<std::optional<Value>>(names.size()),
              std::move(caller)};
  for (size_t index = 0; index < inputs.size(); ++index) {
    frame.locals[function.inputs[index].slot] = std::move(inputs[index]);
  }
  execute(function.body, frame);
  return Value::tuple(evaluate_all(function.outputs, frame));
}

Value Interpreter::run_main(const Model& model, Values inputs) {
  statements_ = 0;
  Values outputs = *run_body(model.main, std::move(inputs), nullptr).items();
  for (size_t index = 0; index < outputs.size(); ++index) {
    outputs[index] =
        at_span(model.main.outputs.at(index).span, [&] { return output_arrays(outputs[index]); });
  }
  return Value::tuple(std::move(outputs));
}

Value Interpreter::evaluate(const Formula& formula) {
  const std::vector<std::string>& names = formula.names.names();
  const auto globals = each(names, [&](const std::string& name) { return find_global(name); });
  Frame frame{names, globals, std::vector<std::optional<Value>>(names.size())};
  return evaluate(formula.expression, frame);
}

Value Interpreter::call_function(const Function& function, CallArguments arguments,
                                 OriginPtr site) {
  const Finally leave([this] { --call_depth_; });
  if (++call_depth_ > kDeepestCall) {
    fail("calls are nested past the limit of 1,000",
         Builder::current().is_recording() ? "; if a tensor decides when the recursion ends, it "
                                             "needs --mode pynative, outside jit and vmap"
                                           : "");
  }
  count_statement();
  Values inputs = bind_arguments(function.name, scope_of(function).signature, std::move(arguments));
  Value outputs = run_body(function, std::move(inputs), std::move(site));
  if (function.outputs.empty()) {
    return None{};
  }
  return function.outputs.size() == 1 && outputs.items()->size() == 1 ? outputs.items()->front()
                                                                      : outputs;
}

Value Interpreter::call(const Value& callee, CallArguments arguments) {
  if (const auto* op = callee.as<const Operator*>()) {
    return operators_.call(**op, std::move(arguments));
  }
  if (const auto* function = callee.as<const Function*>()) {
    return (*function)->is_jit ? call_compiled(callee, std::move(arguments))
                               : call_function(**function, std::move(arguments),
                                               Builder::current().origin((*function)->name));
  }
  if (const auto* transformed = callee.as<std::shared_ptr<const Transformed>>()) {
    return call_transformed(*this, **transformed, std::move(arguments));
  }
  fail(callee, " cannot be called");
}

Value Interpreter::call(std::string_view op, Values arguments) {
  return operators_.call(*find_operator(op), {std::move(arguments)});
}

// Eager calls from anywhere share one graph, whose nodes all point to this one changing site.
OriginPtr Interpreter::site_for_jit(const Function& function) {
  OriginPtr site = Builder::current().origin(function.name);
  if (Builder::current().is_recording() || is_observed()) {
    return site;
  }
  std::shared_ptr<Origin>& shared = jit_sites_[&function];
  shared = shared ? shared : std::make_shared<Origin>();
  *shared = *site;
  return shared;
}

Value Interpreter::call_compiled(const Value& callee, CallArguments arguments) {
  const auto* function = callee.as<const Function*>();
  const OriginPtr site =
      function != nullptr ? site_for_jit(**function) : Builder::current().origin();
  const auto call_plainly = [&](CallArguments given) {
    return function != nullptr ? call_function(**function, std::move(given), site)
                               : call(callee, std::move(given));
  };
  if (is_observed()) {
    return call_plainly(std::move(arguments));
  }
  // The last three are all else that its graph can depend on.
  Values key = {
      Value::tuple(std::move(arguments.positional)),
      Value::tuple(each(arguments.keywords, [](const auto& keyword) { return keyword.value; })),
      Value::tuple(each(arguments.keywords, [](const auto& keyword) { return keyword.name; })),
      callee,
      Value::tuple(each(globals_.symbols, [](const auto& symbol) { return symbol.second; })),
      Builder::current().is_differentiating(),
      Builder::current().is_recording() ? chain_key(site) : 0};
  return compiled_.call(std::move(key), [&](const Values& inner) {
    CallArguments traced{*inner[0].items(), arguments.keywords};
    for (size_t index = 0; index < traced.keywords.size(); ++index) {
      traced.keywords[index].value = (*inner[1].items())[index];
    }
    return call_plainly(std::move(traced));
  });
}

int64_t Interpreter::length_of(const Value& sequence) const {
  if (sequence.is_tensor() && to_array(sequence).rank() > 0) {
    return to_array(sequence).shape()[0];
  }
  return match(
      sequence.data(), [](const Tuple& items) { return std::ssize(*items); },
      [](const Range& range) { return range.length; },
      [](const Group* group) { return std::ssize(group->members()); },
      [&](const auto&) -> int64_t {
        fail("expected a tuple, a range, a group or a tensor with an axis, but got ", sequence);
      });
}

Value Interpreter::item_of(const Value& sequence, int64_t index) {
  return match(
      sequence.data(), [&](const Tuple& items) { return (*items)[index]; },
      [&](const Range& range) { return Value(range.start + index * range.step); },
      [&](const Group* group) { return group->members()[index].value; },
      [&](const auto&) { return index_into(*this, sequence, {Value(index)}); });
}

Values Interpreter::items_of(const Value& sequence) {
  const int64_t length = length_of(sequence);
  require_tuple_length(length);
  Values items;
  items.reserve(length);
  for (int64_t index = 0; index < length; ++index) {
    items.push_back(item_of(sequence, index));
  }
  return items;
}

void Interpreter::assign(const Target& target, Value value, Frame& frame) {
  if (target.slot >= 0) {
    if (is_observed()) {
      show_value(frame.names[target.slot], value, frame);
    }
    frame.locals[target.slot] = std::move(value);
    return;
  }
  const bool is_sequence = value.is<Tuple>() || value.is<Range>() || value.is<const Group*>() ||
                           (value.is_tensor() && to_array(value).rank() > 0);
  if (!is_sequence || length_of(value) != std::ssize(target.members)) {
    fail_in_calls(target.span, frame.caller,
                  str("cannot unpack ", value, " into ", counted(target.members.size(), "name")));
  }
  for (int64_t index = 0; index < std::ssize(target.members); ++index) {
    assign(target.members[index], item_of(value, index), frame);
  }
}

void Interpreter::count_statement() {
  Builder& builder = Builder::current();
  statements_ = builder.is_recording() ? statements_ + 1 : 0;
  require_statement_count(statements_);
  builder.runtime().check_deadline();
}

void Interpreter::execute(const Statement& statement, Frame& frame) {
  match(
      statement.form,
      [&](const syntax::Bind& bind) {
        Value value = evaluate(bind.value, frame);
        if (bind.target) {
          assign(*bind.target, std::move(value), frame);
        }
      },
      [&](const syntax::For& loop) {
        const Value items = evaluate(loop.items, frame);
        const Value fixed = items.is_tensor() ? to_array(items) : items;
        const int64_t length = at_place(loop.items.span, frame, [&] { return length_of(fixed); });
        require_statement_count(Builder::current().is_recording() ? length : 0);
        for (int64_t index = 0; index < length; ++index) {
          assign(loop.target, item_of(fixed, index), frame);
          execute(loop.body, frame);
        }
      },
      [&](const syntax::If& choice) { execute_if(*this, choice, frame); },
      [&](const syntax::While& loop) { execute_while(*this, loop, frame); });
}

void Interpreter::execute(const Block& block, Frame& frame) {
  // An empty loop has to end too.
  if (block.empty()) {
    count_statement();
  }
  for (const Statement& statement : block) {
    at_place(statement.span, frame, [&] {
      const Finally leave([this] { --nesting_; });
      nest();
      count_statement();
      execute(statement, frame);
    });
  }
}

void Interpreter::nest() {
  // Keeps well within the stack that the program asks for.
  constexpr int kDeepest = 20'000;
  if (++nesting_ > kDeepest) {
    fail("calls, statements and expressions are together nested past the limit of 20,000");
  }
}

}  // namespace graphrun
