#include "engine/graph/print.h"

namespace graphrun {
namespace {

std::string value_list(const Graph& graph, const ValueIds& values, bool with_types) {
  std::vector<std::string> names;
  for (ValueId value : values) {
    names.push_back(with_types ? str("%", value, ": ", graph.types[value]) : str("%", value));
  }
  return join(names);
}

std::string replaced(std::string_view text, char what, std::string_view with) {
  std::string result;
  for (const char& character : text) {
    result += character == what ? with : std::string_view(&character, 1);
  }
  return result;
}

std::string node_text(const Graph& graph, const Node& node) {
  const std::string text = node.primitive->text();
  const size_t line_end = std::min(text.find('\n'), text.size());
  std::string lines = node.outputs.empty() ? "" : value_list(graph, node.outputs, true) + " = ";
  lines += str(text.substr(0, line_end), " (", value_list(graph, node.inputs, false), ")");
  if (node.origin) {
    lines += str("  # ", node.origin->span.file_and_line());
  }
  lines += text.substr(line_end);
  for (const Graph* body : node.primitive->bodies()) {
    lines += replaced("\n" + graph_text(*body), '\n', "\n  ");
  }
  return lines;
}

std::string dot_label(std::string_view text) {
  const std::string escaped = replaced(replaced(text, '\\', "\\\\"), '"', "\\\"");
  return str("label=\"", replaced(replaced(escaped, '&', "&amp;"), '\n', "\\l"), "\\l\"");
}

std::string label_at(const std::vector<std::string>& labels, std::string_view kind, size_t index) {
  return index < labels.size() ? labels[index] : str(kind, " ", index);
}

}  // namespace

std::string graph_text(const Graph& graph) {
  std::string text = str("graph (", value_list(graph, graph.inputs, true), ") {");
  for (const Node& node : graph.nodes) {
    text += replaced("\n" + node_text(graph, node), '\n', "\n  ");
  }
  return text + str("\n  return ", value_list(graph, graph.outputs, false), "\n}");
}

std::string graph_dot(const Graph& graph, const GraphLabels& labels) {
  std::string dot = "digraph {\n  node [shape=box, fontname=monospace, fontsize=10]\n";
  dot += "  edge [fontname=monospace, fontsize=9]\n";
  std::vector<std::string> makers(graph.types.size());
  const auto add_box = [&](const std::string& name, const std::string& label,
                           const ValueIds& inputs, const ValueIds& outputs) {
    dot += str("  ", name, " [", dot_label(label), "]\n");
    for (ValueId input : inputs) {
      dot +=
          str("  ", makers[input], " -> ", name, " [", dot_label(str(graph.types[input])), "]\n");
    }
    for (ValueId output : outputs) {
      makers[output] = name;
    }
  };
  for (size_t index = 0; index < graph.inputs.size(); ++index) {
    add_box(str("input", index), label_at(labels.inputs, "input", index), {},
            {graph.inputs[index]});
  }
  for (size_t index = 0; index < graph.nodes.size(); ++index) {
    const Node& node = graph.nodes[index];
    const std::string place = node.origin ? str("\n", node.origin->span.file_and_line()) : "";
    add_box(str("node", index), node.primitive->text() + place, node.inputs, node.outputs);
  }
  for (size_t index = 0; index < graph.outputs.size(); ++index) {
    add_box(str("output", index), label_at(labels.outputs, "output", index), {graph.outputs[index]},
            {});
  }
  return dot + "}";
}

}  // namespace graphrun
