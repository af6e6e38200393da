// If, Loop and Scan, and sequences, which are tuples.
#include <algorithm>

#include "format/import/onnx/rules.h"
#include "format/syntax/function_reader.h"

namespace graphrun::onnx {
namespace {

Texts texts_of(std::span<const Term* const> terms) {
  Texts texts;
  for (const Term* term : terms) {
    texts.push_back(term->text);
  }
  return texts;
}

std::string tuple_text(const Texts& texts) {
  return str("[", join(texts), "]");
}

// All at once, since a value may name another's target.
Line binding_of_all(const Site& site, const Texts& targets, const Texts& values) {
  return site.binding(targets, values.size() == 1 ? values[0] : tuple_text(values));
}

// A bool that is known when the model is compiled.
std::string plain_condition(const Term& term) {
  if (term.sizes && term.sizes->size() == 1) {
    return term.sizes->front().as_operand();
  }
  return str("int(", term.text, ") != 0");
}

void write_if(Site& site) {
  const Term& condition = site["condition"];
  Line choice{.kind = Line::Kind::If,
              .place = site.place(),
              .text = condition.is_static ? plain_condition(condition) : condition.text};
  const Terms first = site.lowering().lower_subgraph(site.graph("then_branch"), {}, choice.body);
  const Terms second =
      site.lowering().lower_subgraph(site.graph("else_branch"), {}, choice.otherwise);
  if (first.size() != site.outputs().size() || second.size() != first.size()) {
    fail("each branch must have ", counted(site.outputs().size(), "output"));
  }
  for (size_t index = 0; index < first.size(); ++index) {
    Term& output = site.new_output(
        index, first[index]->rank == second[index]->rank ? first[index]->rank : Rank());
    output.is_static = condition.is_static && first[index]->is_static && second[index]->is_static;
    choice.body.push_back(site.binding({output.text}, first[index]->text));
    choice.otherwise.push_back(site.binding({output.text}, second[index]->text));
  }
  site.lowering().add(std::move(choice));
}

// A `while` on a tensor is one node of the graph, but its shapes cannot change.
bool must_unroll(const Site& site, const Graph& body, size_t carried) {
  const auto feeds_setting = [&](const ValueInfo& input) {
    return site.lowering().survey().feeds_setting(input.name);
  };
  const auto may_grow = [&](const Node& node) {
    return node.op == "SequenceInsert" || node.op == "SequenceErase" ||
           (node.op == "Concat" && !node.outputs.empty() &&
            std::ranges::count(body.outputs, node.outputs[0], &ValueInfo::name) > 0);
  };
  return body.outputs.size() > 1 + carried || std::ranges::any_of(body.inputs, feeds_setting) ||
         std::ranges::any_of(body.nodes, may_grow);
}

// What a loop stacks if it makes no turn.
std::string empty_stack(const ValueInfo& slice) {
  Shape shape = {0};
  for (const ValueInfo::Dimension& dimension :
       slice.shape.value_or(std::vector<ValueInfo::Dimension>())) {
    shape.push_back(std::max<int64_t>(dimension.size, 0));
  }
  return str("Zeros(", shape_text(shape), ", ",
             dtype_numbered(slice.element_type).value_or(DType::Float32), ")");
}

void write_loop(Site& site) {
  Lowering& lowering = site.lowering();
  const Graph& body = site.graph("body");
  const Terms& inputs = site.inputs();
  if (inputs.size() < 2 || std::count(inputs.begin() + 2, inputs.end(), nullptr) > 0 ||
      body.outputs.size() < inputs.size() - 1 || site.outputs().size() >= body.outputs.size()) {
    fail("its inputs and outputs do not fit its body");
  }
  const size_t carried = inputs.size() - 2;
  const bool unrolls = must_unroll(site, body, carried);
  const std::string turn = site.let("turn", unrolls ? "0" : "Tensor(0)");
  const std::string running =
      site.let("running", inputs[1] != nullptr ? inputs[1]->text : "Tensor(true)");
  Terms state = {lowering.keep(unrolls ? sizes_term({{turn}}, 0) : Term{.text = turn, .rank = 0}),
                 lowering.keep({.text = running})};
  for (size_t index = 0; index < carried; ++index) {
    Term& value = site.give(inputs[2 + index]->text, {}, index);
    value = {.text = value.text};
    state.push_back(&value);
  }

  Texts conditions;
  if (const Term* count = inputs[0]) {
    conditions.push_back(unrolls ? str(turn, " < int(", count->plain_or_text(), ")")
                                 : str("(", turn, " < ", count->text, ")"));
  }
  if (inputs[1] != nullptr || conditions.empty()) {
    conditions.push_back(unrolls ? plain_condition(*state[1]) : running);
  }
  Line loop{.kind = Line::Kind::While,
            .place = site.place(),
            .text = join(conditions, unrolls ? " and " : " & ")};
  const Terms results = lowering.lower_subgraph(body, state, loop.body);
  Texts targets = texts_of(state);
  Texts values = texts_of(std::span(results).first(1 + carried));
  targets[0] = turn;
  values.insert(values.begin(), turn + " + 1");
  values[1] = str("Reshape(", values[1], ", ", running, ".shape)");
  Texts stacks;
  for (size_t index = 1 + carried; index < results.size(); ++index) {
    const std::string& slices = stacks.emplace_back(site.let("slices", "[]"));
    loop.body.push_back(site.binding({slices}, str(slices, " + [", results[index]->text, "]")));
  }
  loop.body.push_back(binding_of_all(site, targets, values));
  lowering.add(std::move(loop));
  for (size_t index = 0; index < stacks.size(); ++index) {
    site.give(str("Stack(", stacks[index], ") if ", stacks[index], " else ",
                  empty_stack(body.outputs[1 + carried + index])),
              {}, carried + index)
        .is_static = false;
  }
}

// A function sees none of its caller's variables, so those that it reads join the carry.
Texts captured_by(Lowering& lowering, const Mentions& mentions, const std::set<std::string>& own) {
  Texts captured;
  for (const std::string& name : mentions.read) {
    if (lowering.is_variable(name) && !own.contains(name)) {
      captured.push_back(name);
    }
  }
  std::ranges::sort(captured);
  return captured;
}

void collect_targets(const Lines& lines, std::set<std::string>& targets) {
  for (const Line& line : lines) {
    targets.insert(line.targets.begin(), line.targets.end());
    collect_targets(line.body, targets);
    collect_targets(line.otherwise, targets);
  }
}

// Adds the function for `scan`. Returns its name, and then the variables that it captures.
Texts add_scan_function(Site& site, size_t carried) {
  Lowering& lowering = site.lowering();
  const Graph& body = site.graph("body");
  Terms inputs;
  for (const ValueInfo& input : body.inputs) {
    inputs.push_back(
        lowering.keep({.text = lowering.new_variable(variable_name(input.name, "item"))}));
  }
  const Texts names = texts_of(inputs);
  Lines lines;
  const Texts results = texts_of(lowering.lower_subgraph(body, inputs, lines));
  Mentions mentions;
  mentions.add(join(results));
  drop_unused_lines(lines, mentions);
  std::set<std::string> own(names.begin(), names.end());
  collect_targets(lines, own);
  Texts captured = captured_by(lowering, mentions, own);
  lowering.mentions().read.merge(mentions.read);
  lowering.mentions().called.merge(mentions.called);

  const auto carry_of = [&](const Texts& texts) {
    Texts carry(texts.begin(), texts.begin() + carried);
    carry.insert(carry.end(), captured.begin(), captured.end());
    return tuple_text(carry);
  };
  const auto rest_of = [&](const Texts& texts) {
    return tuple_text({texts.begin() + carried, texts.end()});
  };
  Function function{.name = lowering.names().variable("scan_step"),
                    .span = span_of_made_text(site.place(), "")};
  const Texts formals = {lowering.names().variable("carry"), lowering.names().variable("items")};
  for (const std::string& formal : formals) {
    add_input(function, formal, function.span);
  }
  lines.insert(lines.begin(), binding_of_all(site, {carry_of(names), rest_of(names)}, formals));
  function.body = parse_lines(lines, function.names);
  for (const std::string& output : {carry_of(results), rest_of(results)}) {
    function.outputs.push_back(parse_text(site.place(), output, function.names));
  }
  captured.insert(captured.begin(), function.name);
  lowering.add(std::move(function));
  return captured;
}

void write_scan(Site& site) {
  if (site.node().opset < 9) {
    throw Unsupported("the batch axis of opset 8");
  }
  site.bind(
      "*xs, body, num_scan_inputs, scan_input_axes=none, scan_input_directions=none, "
      "scan_output_axes=none, scan_output_directions=none");
  const Graph& body = site.graph("body");
  const int64_t scanned = site.integer("num_scan_inputs");
  const size_t count = site.inputs().size();
  if (scanned < 1 || scanned > count || body.inputs.size() != count ||
      body.outputs.size() < std::max(count - scanned, site.outputs().size())) {
    fail("its inputs and outputs do not fit its body");
  }
  const size_t carried = count - scanned;
  const auto setting = [&](std::string_view name, size_t index) {
    const Shape numbers = site.integers(name);
    return index < numbers.size() ? numbers[index] : 0;
  };
  const Texts function = add_scan_function(site, carried);
  Texts carry = texts_of(std::span(site.inputs()).first(carried));
  carry.insert(carry.end(), function.begin() + 1, function.end());
  Texts sequences = texts_of(std::span(site.inputs()).subspan(carried));
  for (size_t index = 0; index < sequences.size(); ++index) {
    const int64_t axis = setting("scan_input_axes", index);
    std::string& text = sequences[index];
    text = axis != 0 ? str("onnx_move_axis(", text, ", ", axis, ", 0)") : text;
    text += setting("scan_input_directions", index) != 0 ? "[::-1]" : "";
  }
  const std::string result = site.let("scanned", str("scan(", function[0], ", ", tuple_text(carry),
                                                     ", ", tuple_text(sequences), ")"));
  for (size_t index = 0; index < site.outputs().size(); ++index) {
    std::string text = str(result, "[0][", index, "]");
    if (index >= carried) {
      const int64_t axis = setting("scan_output_axes", index - carried);
      text = str(result, "[1][", index - carried, "]",
                 setting("scan_output_directions", index - carried) != 0 ? "[::-1]" : "");
      text = axis != 0 ? str("onnx_move_axis(", text, ", 0, ", axis, ")") : text;
    }
    site.give(text, {}, index).is_static = false;
  }
}

}  // namespace

Rules control_rules() {
  return {
      {"If", "condition, then_branch, else_branch", write_if},
      {"Loop", "*, body", write_loop},
      {"Scan", "?", write_scan},
      spelled("SequenceEmpty", "dtype=none", "[]", Ranked::Unknown),
      spelled("SequenceConstruct", "*xs", "$*", Ranked::Unknown),
      spelled("SequenceLength", "x", "Tensor(len($x))", Ranked::Unknown),
      spelled("SequenceAt", "x, position", "$x[int(#position)]", Ranked::Unknown),
      spelled("ConcatFromSequence", "x, axis, new_axis=0",
              "Stack($x, #axis) if #new_axis else Concat($x, #axis)", Ranked::Unknown),
      spelled("Optional", "x", "$x", Ranked::Unknown),
      spelled("OptionalGetElement", "x", "$x", Ranked::Unknown),
      spelled("OptionalHasElement", "x=none", "Tensor($x is not none)", Ranked::Unknown),
  };
}

}  // namespace graphrun::onnx
