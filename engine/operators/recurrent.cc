// One layer in one direction, on [time, batch, features], with PyTorch's weights.
#include "engine/bodies/loop.h"
#include "engine/operators/table.h"

namespace graphrun {
namespace {

// The next states, from the states and one step's share of the input. The first is the output.
using Cell = std::function<Arrays(const Arrays& states, const Array& from_input)>;

// Returns the width of the state.
int64_t checked_width(Args a, int64_t gates) {
  require_rank(a["x"], "x", 3, 3);
  require_rank(a["weight_hh"], "weight_hh", 2, 2);
  const int64_t width = a["weight_hh"].shape()[1];
  const Shape input_shape = {gates * width, a["x"].shape()[2]};
  if (a["weight_hh"].shape()[0] != gates * width || a["weight_ih"].shape() != input_shape) {
    fail("for ", a["x"], " and a state of ", width, ", weight_ih must be ", shape_text(input_shape),
         " and weight_hh ", shape_text(Shape{gates * width, width}), ", but they are ",
         a["weight_ih"], " and ", a["weight_hh"]);
  }
  return width;
}

// x through `count` rows of a weight and its bias; `side` is "ih" or "hh".
Array projected(Args a, const Array& x, std::string_view side, int64_t first = 0,
                int64_t count = -1) {
  const Array weight = a[str("weight_", side)];
  const std::string bias = str("bias_", side);
  const int64_t rows = count < 0 ? weight.shape()[0] : count;
  const Array y = matmul(x, transpose_matrices(slice(weight, 0, first, rows)));
  return a.has(bias) ? y + slice(broadcast_to(a[bias], {weight.shape()[0]}, bias), 0, first, rows)
                     : y;
}

Array gate(const Array& gates, int64_t number, int64_t width) {
  return slice(gates, gates.rank() - 1, number * width, width);
}

// Returns the outputs of all steps, and then the last states.
Value run_cell(Args a, int64_t width, const std::vector<std::string_view>& state_names,
               const Cell& cell) {
  const Array x = a["x"];
  const Shape state_shape = {x.shape()[1], width};
  const Arrays start = each(state_names, [&](std::string_view name) {
    return a.has(name) ? broadcast_to(a[name], state_shape, name)
                       : zeros(x.type().with_shape(state_shape));
  });
  Arrays sequences = {projected(a, x, "ih")};
  if (a.has("lengths")) {
    const Array lengths =
        broadcast_to(cast(a.indices("lengths"), DType::Int64), {x.shape()[1]}, "lengths");
    sequences.push_back(expand_dims(iota(DType::Int64, {x.shape()[0], 1}, 0) < lengths, 2));
  }
  const Arrays results =
      loop({x.shape()[0], a.flag("reverse")}, start, sequences,
           [&](const Arrays& states, const Arrays& slices) {
             Arrays next = cell(states, slices[0]);
             const bool is_masked = slices.size() > 1;
             next.push_back(is_masked ? select(slices[1], next[0], 0) : next[0]);
             for (size_t index = 0; is_masked && index < states.size(); ++index) {
               next[index] = select(slices[1], next[index], states[index]);
             }
             return next;
           });
  return Value::tuple(inserted(part(results, 0, start.size()), 0, results.back()));
}

Value simple_recurrence(Args a) {
  const bool is_tanh = a.choice("activation", {"tanh", "relu"}) == "tanh";
  return run_cell(a, checked_width(a, 1), {"h"},
                  [&](const Arrays& states, const Array& from_input) {
                    const Array sum = from_input + projected(a, states[0], "hh");
                    return Arrays{is_tanh ? apply(Op::Tanh, sum) : select(sum <= 0, 0, sum)};
                  });
}

Value gated_recurrence(Args a) {
  const int64_t width = checked_width(a, 3);
  return run_cell(a, width, {"h"}, [&](const Arrays& states, const Array& from_input) {
    const Array& h = states[0];
    const Array from_state = projected(a, h, "hh", 0, (a.flag("reset_after") ? 3 : 2) * width);
    const auto opened = [&](int number) {
      return apply(Op::Sigmoid, gate(from_input, number, width) + gate(from_state, number, width));
    };
    const Array reset = opened(0);
    const Array update = opened(1);
    const Array recalled = a.flag("reset_after") ? reset * gate(from_state, 2, width)
                                                 : projected(a, reset * h, "hh", 2 * width, width);
    return Arrays{(1 - update) * apply(Op::Tanh, gate(from_input, 2, width) + recalled) +
                  update * h};
  });
}

Value long_short_term_memory(Args a) {
  const int64_t width = checked_width(a, 4);
  return run_cell(a, width, {"h", "c"}, [&](const Arrays& states, const Array& from_input) {
    const Array gates = from_input + projected(a, states[0], "hh");
    const auto opened = [&](int number, int peephole, const Array& c) {
      Array sum = gate(gates, number, width);
      if (a.has("peepholes")) {
        sum =
            sum + c * gate(broadcast_to(a["peepholes"], {3 * width}, "peepholes"), peephole, width);
      }
      return apply(Op::Sigmoid, sum);
    };
    const Array c = opened(1, 1, states[1]) * states[1] +
                    opened(0, 0, states[1]) * apply(Op::Tanh, gate(gates, 2, width));
    return Arrays{opened(3, 2, c) * apply(Op::Tanh, c), c};
  });
}

}  // namespace

Operators recurrent_operators() {
  return {
      {"RNN",
       "x: operand, weight_ih: operand, weight_hh: operand, bias_ih: operand=none, "
       "bias_hh: operand=none, h: operand=none, lengths: tensor=none, reverse=false, "
       "activation='tanh'",
       "One recurrent layer over x of [time, batch, features], with PyTorch's weights. Gives the "
       "state at every step, and the last one. Steps past a sequence's `lengths` give zeros.",
       Style::Float, simple_recurrence},
      {"GRU",
       "x: operand, weight_ih: operand, weight_hh: operand, bias_ih: operand=none, "
       "bias_hh: operand=none, h: operand=none, lengths: tensor=none, reverse=false, "
       "reset_after=true",
       "As RNN, with the gates reset, update and new. Without `reset_after`, the reset gate acts "
       "before weight_hh.",
       Style::Float, gated_recurrence},
      {"LSTM",
       "x: operand, weight_ih: operand, weight_hh: operand, bias_ih: operand=none, "
       "bias_hh: operand=none, h: operand=none, c: operand=none, lengths: tensor=none, "
       "reverse=false, peepholes: operand=none",
       "As RNN, with the gates input, forget, cell and output; the last c is a third result. "
       "`peepholes` weigh c for the input, forget and output gates.",
       Style::Float, long_short_term_memory},
  };
}

}  // namespace graphrun
