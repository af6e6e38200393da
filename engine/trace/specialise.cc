// Finds the value of a recorded array, by running just the nodes that it follows from.
#include "engine/primitives/call.h"
#include "engine/primitives/sources.h"
#include "engine/runtime/runtime.h"
#include "engine/trace/recording.h"

namespace graphrun {
namespace {

[[noreturn]] void refuse() {
  fail(
      "a shape or another attribute depends on data (a parameter, a queue, a random draw, a loop's "
      "variable or a mapped argument), which a graph cannot follow; outside jit and vmap, "
      "--mode pynative can");
}

// The values that `value` follows from, itself included, in the order that they were made.
std::set<ValueId> ancestors(const GraphWriter& writer, ValueId value) {
  std::set<ValueId> found = {value};
  for (ValueIds pending = {value}; !pending.empty();) {
    const Node* node = writer.producer(pending.back());
    pending.pop_back();
    for (ValueId input : node != nullptr ? node->inputs : ValueIds()) {
      if (found.insert(input).second) {
        pending.push_back(input);
      }
    }
  }
  return found;
}

}  // namespace

Tensor Builder::value_of_input(Recording& recording, ValueId input) {
  const auto source = recording.sources.find(input);
  if (source == recording.sources.end()) {
    refuse();
  }
  Tensor value = value_of(source->second);
  const ValueIds& inputs = recording.writer.graph().inputs;
  const auto argument = static_cast<size_t>(std::ranges::find(inputs, input) - inputs.begin());
  std::vector<Guard>& guards = recording.trace.guards;
  if (std::ranges::find(guards, argument, &Guard::argument) == guards.end()) {
    guards.push_back({argument, value});
  }
  return value;
}

Tensor Builder::value_of(const Array& array) {
  const Array::Cell& cell = *array.cell_;
  if (cell.host) {
    return *cell.host;
  }
  if (cell.recording == 0) {
    return runtime_.device().download(cell.type, buffer_of(array));
  }
  Recording& recording = **std::ranges::find_if(
      recordings_, [&](const auto& candidate) { return candidate->serial == cell.recording; });

  GraphWriter writer;
  std::unordered_map<ValueId, ValueId> copies;
  for (ValueId value : ancestors(recording.writer, cell.value)) {
    const Node* node = recording.writer.producer(value);
    if (node == nullptr) {
      const auto constant = std::make_shared<Constant>(value_of_input(recording, value));
      copies[value] = writer.add(constant, {}, nullptr)[0];
    } else if (node->primitive->effect() != Effect::None) {
      refuse();
    } else if (!copies.contains(value)) {
      const ValueIds inputs = each(node->inputs, [&](ValueId input) { return copies.at(input); });
      const ValueIds& outputs = writer.add(node->primitive, inputs, node->origin);
      for (size_t index = 0; index < outputs.size(); ++index) {
        copies[node->outputs[index]] = outputs[index];
      }
    }
  }
  Buffer result;
  Body(writer.finish({copies.at(cell.value)})).run(runtime_, {}, {&result, 1});
  return runtime_.device().download(cell.type, result);
}

}  // namespace graphrun
