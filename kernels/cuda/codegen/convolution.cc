// A convolution as a program that sums its terms directly, for where cuDNN cannot serve.
#include "kernels/cuda/codegen/recipe.h"

namespace graphrun::cuda {
namespace {

using Result = Convolution::Result;

// The grid: these four axes, then for each spatial axis a place and a tap of the window. Places are
// those of the input if that is the result, and otherwise those of the output.
enum GridAxis : uint8_t { kBatch, kGroup, kOutChannel, kInChannel, kFirstPlace };

class DirectConvolution {
 public:
  explicit DirectConvolution(const Convolution& conv) : conv_(conv) {
    const Result result = conv.result;
    program_.axes = {{conv.batch, result == Result::Weight},
                     {conv.groups, false},
                     {conv.out_channels / conv.groups, result == Result::Input},
                     {conv.in_channels / conv.groups, result == Result::Output}};
    const Shape places = result == Result::Input ? conv.input : conv.output();
    for (size_t axis = 0; axis < places.size(); ++axis) {
      program_.axes.push_back({places[axis], result == Result::Weight});
      program_.axes.push_back({conv.window[axis], result != Result::Weight});
    }
  }

  Program build() {
    // The operand whose places the grid does not count is read at a computed position.
    const Result shifted = conv_.result == Result::Input ? Result::Output : Result::Input;
    const Result direct = conv_.result == Result::Weight ? Result::Output : Result::Weight;
    const int shifted_buffer = shifted < direct ? 0 : 1;
    const auto [position, is_inside] = locate(shifted);
    const StepId index = apply(Op::Select, {is_inside, position, constant(0)});
    const StepId a =
        add(conv_.dtype, step::Load{shifted_buffer, channel_layout(shifted), index, 1});
    const StepId b = add(conv_.dtype, step::Load{1 - shifted_buffer, whole_layout(direct)});
    const StepId zero = add(conv_.dtype, step::Constant{0.0});
    const StepId term = apply(Op::Select, {is_inside, apply(Op::Mul, {a, b}), zero});
    const StepId sum = add(conv_.dtype, step::Reduce{Op::Add, term});
    program_.stores = {{2, whole_layout(conv_.result), sum}};
    return program_;
  }

 private:
  static size_t place_axis(size_t spatial) { return kFirstPlace + 2 * spatial; }

  StepId add(DType dtype, decltype(Step::action) action) {
    program_.steps.push_back({dtype, std::move(action)});
    return static_cast<StepId>(program_.steps.size()) - 1;
  }

  StepId constant(int64_t value) { return add(DType::Int64, step::Constant{value}); }

  StepId apply(Op op, const std::vector<StepId>& operands) {
    const DType dtype = is_comparison(op) ? DType::Bool : program_.steps[operands.back()].dtype;
    return add(dtype, step::Apply{op, operands});
  }

  // From input = output * stride + tap * dilation - padding: the position within one channel of
  // the shifted operand, and whether there is such a position.
  std::pair<StepId, StepId> locate(Result shifted) {
    const bool seeks_input = shifted == Result::Input;
    const Shape sizes = seeks_input ? conv_.input : conv_.output();
    StepId position = constant(0);
    StepId is_inside = add(DType::Bool, step::Constant{true});
    const auto require = [&](Op comparison, StepId a, StepId b) {
      is_inside = apply(Op::And, {is_inside, apply(comparison, {a, b})});
    };
    for (size_t axis = 0; axis < sizes.size(); ++axis) {
      const int64_t sign = seeks_input ? 1 : -1;
      Layout layout{-sign * conv_.padding[axis], Shape(program_.axes.size())};
      layout.strides[place_axis(axis)] = seeks_input ? conv_.strides[axis] : 1;
      layout.strides[place_axis(axis) + 1] = sign * conv_.dilations[axis];
      StepId place = add(DType::Int64, step::Iota{layout});
      if (!seeks_input) {
        const StepId stride = constant(conv_.strides[axis]);
        require(Op::Equal, apply(Op::Mod, {place, stride}), constant(0));
        place = apply(Op::Div, {place, stride});
      }
      const StepId size = constant(sizes[axis]);
      require(Op::LessEqual, constant(0), place);
      require(Op::Less, place, size);
      position = apply(Op::Add, {apply(Op::Mul, {position, size}), place});
    }
    return {position, is_inside};
  }

  // To the start of a channel, or for the weight, of a window.
  Layout channel_layout(Result tensor) const {
    const Shape strides = contiguous_strides(conv_.shape_of(tensor));
    Layout layout{0, Shape(program_.axes.size())};
    const GridAxis grouped = tensor == Result::Input ? kInChannel : kOutChannel;
    if (tensor == Result::Weight) {
      layout.strides[kOutChannel] = strides[0];
      layout.strides[kInChannel] = strides[1];
    } else {
      layout.strides[kBatch] = strides[0];
      layout.strides[grouped] = strides[1];
    }
    layout.strides[kGroup] = layout.strides[grouped] * program_.axes[grouped].size;
    return layout;
  }

  Layout whole_layout(Result tensor) const {
    const Shape strides = contiguous_strides(conv_.shape_of(tensor));
    Layout layout = channel_layout(tensor);
    for (size_t axis = 0; axis < conv_.input.size(); ++axis) {
      layout.strides[place_axis(axis) + (tensor == Result::Weight ? 1 : 0)] = strides[2 + axis];
    }
    return layout;
  }

  const Convolution& conv_;
  Program program_;
};

}  // namespace

void add_calls(Recipe& recipe, const Convolution& conv, Arguments buffers) {
  add_calls(recipe, DirectConvolution(conv).build(), buffers);
}

}  // namespace graphrun::cuda
