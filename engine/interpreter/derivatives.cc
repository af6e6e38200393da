// grad, value_and_grad and jvp: from the language's values to a tape, and back.
#include <map>
#include <set>

#include "engine/interpreter/builtins.h"
#include "engine/interpreter/interpreter.h"
#include "engine/primitives/tangents.h"
#include "engine/transforms/tape.h"
#include "engine/values/convert.h"
#include "engine/values/tree.h"

namespace graphrun {
namespace {

void require_float(const Array& x, const Value& given) {
  if (!is_float(x.dtype())) {
    fail("a derivative can be taken only for floats, not for ", given);
  }
}

// The argument, with each of its tensors watched.
Value watched(Tape& tape, const Value& argument) {
  if (argument.is<const Group*>()) {
    fail("the gradient for ", argument, " is asked for with weights=, not grad_position");
  }
  const bool is_list = is_plain_numbers(argument);
  const Value tree = is_list ? plain_array(argument, DType::Float32) : tensor_tree(argument);
  return filled(tree, each(arrays_in(tree), [&](const Array& x) {
                  require_float(x, x);
                  return tape.watch(x);
                }));
}

// Tangents that the user gives for the arrays of a tree.
void collect_seeds(const Value& tree, const Value& given, std::string_view name, Tangents& seeds) {
  if (const Values* items = tree.items()) {
    const Values* parts = given.items();
    if (items->size() == 1 && (parts == nullptr || parts->size() != 1)) {
      collect_seeds(items->front(), given, name, seeds);
      return;
    }
    if (parts == nullptr || parts->size() != items->size()) {
      fail("'", name, "' is ", given, ", which does not match ", tree);
    }
    for (size_t index = 0; index < items->size(); ++index) {
      collect_seeds((*items)[index], (*parts)[index], name, seeds);
    }
  } else if (const auto* x = tree.as<Array>()) {
    const Array seed = is_plain_numbers(given) ? plain_array(given, x->dtype()) : to_array(given);
    seeds.emplace_back(broadcast_to(cast(seed, x->dtype()), x->shape(), name));
  }
}

std::vector<const Parameter*> parameters_in(const Value& weights) {
  if (const auto* group = weights.as<const Group*>()) {
    return (*group)->leaves(false);
  }
  if (const auto* parameter = weights.as<const Parameter*>()) {
    return {*parameter};
  }
  if (weights.items() == nullptr && !weights.is<None>()) {
    fail("'weights' must be parameters or groups, but holds ", weights);
  }
  std::vector<const Parameter*> all;
  for (const Value& item : weights.is<None>() ? Values() : *weights.items()) {
    all = joined(std::move(all), parameters_in(item));
  }
  return all;
}

std::vector<size_t> positions_in(const Value& setting, size_t count) {
  const Values named =
      setting.items() != nullptr ? *setting.items() : Values(setting.is<None>() ? 0 : 1, setting);
  return each(named, [&](const Value& position) {
    const int64_t index = to_integer(position);
    if (index < 0 || index >= static_cast<int64_t>(count)) {
      fail("grad_position is ", index, ", but the call has ", counted(count, "positional argument"),
           count == 0 ? "; for the weights alone, pass grad_position=none" : "");
    }
    return static_cast<size_t>(index);
  });
}

class GradientCall {
 public:
  explicit GradientCall(const Values& settings)
      : function_(settings[0]),
        positions_(settings[1]),
        weights_(settings[2]),
        has_aux_(is_true(settings[3])),
        takes_seed_(is_true(settings[4])) {
    if (positions_.is<None>() && weights_.is<None>()) {
      fail("grad_position and weights cannot both be none");
    }
  }

  struct Outcome {
    Value result;
    Value gradients;
  };

  bool has_aux() const { return has_aux_; }

  Outcome run(Interpreter& interpreter, CallArguments arguments) {
    std::optional<Value> seed;
    if (takes_seed_) {
      if (arguments.positional.empty()) {
        fail("with sens_param, the last argument must be the seed");
      }
      seed = arguments.positional.back();
      arguments.positional.pop_back();
    }
    Tape tape;
    watch(tape, arguments.positional);
    const Value result = with_arrays(interpreter.call(function_, std::move(arguments)));
    tape.stop();
    restore_parameters();

    if (has_aux_ && (result.items() == nullptr || result.items()->size() < 2)) {
      fail("with has_aux, the function must return two outputs or more, but gave ", result);
    }
    const Value counted = has_aux_ ? result.items()->front() : result;
    const Arrays outputs = arrays_in(counted);
    Tangents seeds;
    if (seed) {
      collect_seeds(counted, *seed, "sens", seeds);
    } else {
      seeds = each(outputs, [](const Array& y) { return std::optional(full(y.type(), true)); });
    }
    return {result, arranged(tape.backward(outputs, seeds))};
  }

 private:
  // Each is watched once, however often it is named, and in this order.
  void watch(Tape& tape, Values& arguments) {
    Builder& builder = Builder::current();
    named_ = positions_in(positions_, arguments.size());
    for (size_t position : std::set(named_.begin(), named_.end())) {
      arguments[position] = watched(tape, arguments[position]);
      by_position_[position] = arguments[position];
    }
    for (const Parameter* parameter : parameters_in(weights_)) {
      require_float(to_array(parameter), parameter);
      by_slot_.try_emplace(parameter->slot);
    }
    for (auto& [slot, value] : by_slot_) {
      originals_.push_back(builder.read_slot(slot));
      value = tape.watch(originals_.back());
      builder.disguise_slot(slot, to_array(value));
    }
  }

  void restore_parameters() const {
    Builder& builder = Builder::current();
    auto original = originals_.begin();
    for (const auto& [slot, value] : by_slot_) {
      if (builder.read_slot(slot).identity() == to_array(value).identity()) {
        builder.disguise_slot(slot, *original);
      }
      ++original;
    }
  }

  Value arranged(const Tangents& found) {
    auto next = found.begin();
    const auto replace = [&](Value& tree) {
      tree = filled(tree, each(arrays_in(tree), [&](const Array& x) {
                      const std::optional<Array>& gradient = *next++;
                      return gradient ? *gradient : zeros(x.type());
                    }));
    };
    for (auto& entry : by_position_) {
      replace(entry.second);
    }
    for (auto& entry : by_slot_) {
      replace(entry.second);
    }
    const Values of_arguments =
        each(named_, [&](size_t position) { return by_position_.at(position); });
    const Values of_weights = each(parameters_in(weights_), [&](const Parameter* weight) {
      return by_slot_.at(weight->slot);
    });
    Values parts;
    if (!positions_.is<None>()) {
      parts.push_back(positions_.is<Tuple>() ? Value::tuple(of_arguments) : of_arguments[0]);
    }
    if (!weights_.is<None>()) {
      parts.push_back(weights_.is<const Parameter*>() ? of_weights[0] : Value::tuple(of_weights));
    }
    return parts.size() == 1 ? parts[0] : Value::tuple(parts);
  }

  Value function_;
  Value positions_;
  Value weights_;
  bool has_aux_;
  bool takes_seed_;

  std::vector<size_t> named_;
  // What is watched, and in the end its gradient.
  std::map<size_t, Value> by_position_;
  std::map<Slot, Value> by_slot_;
  Arrays originals_;
};

Value gradient(Interpreter& interpreter, const Values& settings, CallArguments arguments) {
  GradientCall call(settings);
  const GradientCall::Outcome outcome = call.run(interpreter, std::move(arguments));
  if (!call.has_aux()) {
    return outcome.gradients;
  }
  return Value::tuple({outcome.gradients, Value::tuple(part(*outcome.result.items(), 1))});
}

Value value_and_gradient(Interpreter& interpreter, const Values& settings,
                         CallArguments arguments) {
  const GradientCall::Outcome outcome =
      GradientCall(settings).run(interpreter, std::move(arguments));
  return Value::tuple({outcome.result, outcome.gradients});
}

Value forward_derivative(Args a) {
  const Value& given = a.value("inputs");
  Tape tape;
  const Values inputs = each(given.items() != nullptr ? *given.items() : Values{given},
                             [&](const Value& input) { return watched(tape, input); });
  const Value result = with_arrays(a.interpreter().call(a.value("f"), {inputs}));
  tape.stop();
  Tangents seeds;
  collect_seeds(given.items() != nullptr ? Value::tuple(inputs) : inputs[0], a.value("v"), "v",
                seeds);
  const Arrays outputs = arrays_in(result);
  return Value::tuple(
      {result, filled(result, or_zeros(tape.forward(seeds, outputs), types_of(outputs)))});
}

}  // namespace

Operators derivative_builtins() {
  constexpr std::string_view kSettings =
      "f, grad_position=0, weights=none, has_aux=false, sens_param=false";
  return {transform("grad", kSettings, gradient),
          transform("value_and_grad", kSettings, value_and_gradient),
          {"jvp", "f, inputs, v", "", Style::Direct, forward_derivative}};
}

}  // namespace graphrun
