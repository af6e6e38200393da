// Convolution and pooling on [batch, channels, height, width].
#include "engine/operators/table.h"
#include "engine/primitives/products.h"
#include "engine/primitives/reductions.h"

namespace graphrun {
namespace {

constexpr int64_t kLargestSetting = INT32_MAX;

// One for height and one for width.
Shape pair_of(Args a, std::string_view name) {
  Shape given = a.integers(name);
  if (given.size() == 4 && given[0] == 1 && given[1] == 1) {
    given = part(given, 2);
  }
  const auto is_valid = [](int64_t number) { return number >= 1 && number <= kLargestSetting; };
  if (given.empty() || given.size() > 2 || !std::ranges::all_of(given, is_valid)) {
    fail("'", name, "' must be a positive integer or a pair of them, but is ", a.value(name));
  }
  return {given.front(), given.back()};
}

struct Padding {
  Shape before;
  Shape after;
};

// `same` is the total that pad_mode 'same' stands for, along each axis.
Padding padding_of(Args a, const Shape& same) {
  std::string mode = a.text("pad_mode");
  std::ranges::transform(mode, mode.begin(), [](unsigned char c) { return std::tolower(c); });
  Shape pad = a.integers("pad");
  const auto is_valid = [](int64_t number) { return number >= 0 && number <= kLargestSetting; };
  if ((pad.size() != 1 && pad.size() != 4) || !std::ranges::all_of(pad, is_valid)) {
    fail("'pad' must be one number, or top, bottom, left and right, none negative, but is ",
         a.value("pad"));
  }
  pad.resize(4, pad[0]);
  if (mode == "valid" || mode == "pad") {
    return {{pad[0], pad[2]}, {pad[1], pad[3]}};
  }
  if (mode != "same" || pad != Shape(4, 0)) {
    fail("pad_mode must be 'valid', 'pad', or 'same' with no pad, but is '", mode, "' with pad ",
         a.value("pad"));
  }
  const Shape before = each(same, [](int64_t total) { return std::max<int64_t>(total, 0) / 2; });
  return {before, {same[0] - before[0], same[1] - before[1]}};
}

Shape reach_of(const Shape& window, const Shape& dilations) {
  return {(window[0] - 1) * dilations[0] + 1, (window[1] - 1) * dilations[1] + 1};
}

// For windows that slide over x.
Padding sliding_padding(Args a, const Shape& reach, const Shape& strides) {
  const Shape image = part(a["x"].shape(), 2);
  const auto overhang = [&](int axis) {
    const int64_t covered =
        (divide_up(image[axis], strides[axis]) - 1) * strides[axis] + reach[axis];
    return std::max<int64_t>(covered - image[axis], 0);
  };
  Padding padding = padding_of(a, {overhang(0), overhang(1)});
  for (int axis : {0, 1}) {
    if (image[axis] + padding.before[axis] + padding.after[axis] < reach[axis]) {
      fail("a window of ", shape_text(reach), " does not fit the padded image");
    }
  }
  return padding;
}

Array pad_image(const Array& x, const Padding& padding, const Scalar& fill) {
  return pad(x, joined<int64_t>({0, 0}, padding.before), joined<int64_t>({0, 0}, padding.after),
             scalar(x.dtype(), fill));
}

// All but the sizes of the images.
Convolution convolution_of(Args a) {
  const Array weight = a["weight"];
  require_rank(a["x"], "x", 4, 4);
  require_rank(weight, "weight", 4, 4);
  const int64_t groups = a.integer("group", 1);
  if (weight.shape()[0] % groups != 0 || groups > kLargestSetting || weight.shape()[2] == 0 ||
      weight.shape()[3] == 0) {
    fail("the weight ", weight, " must have a window, and a first size that ", groups, " divides");
  }
  return {.dtype = weight.dtype(),
          .batch = a["x"].shape()[0],
          .groups = groups,
          .in_channels = weight.shape()[1] * groups,
          .out_channels = weight.shape()[0],
          .window = part(weight.shape(), 2),
          .strides = pair_of(a, "stride"),
          .dilations = pair_of(a, "dilation"),
          .padding = {0, 0}};
}

void require_channels(Args a, int64_t channels) {
  if (a["x"].shape()[1] != channels) {
    fail("the weight ", a["weight"], " needs ", counted(channels, "channel"), ", but x is ",
         a["x"]);
  }
}

Value with_bias(Args a, const Array& y) {
  return a.has("bias") ? y + per_channel(a["bias"], y, "bias") : y;
}

Value convolve(Args a) {
  Convolution conv = convolution_of(a);
  require_channels(a, conv.in_channels);
  // The kernel pads both sides alike; what one side has more is added beforehand.
  Padding extra = sliding_padding(a, reach_of(conv.window, conv.dilations), conv.strides);
  for (int axis : {0, 1}) {
    conv.padding[axis] = std::min(extra.before[axis], extra.after[axis]);
    extra.before[axis] -= conv.padding[axis];
    extra.after[axis] -= conv.padding[axis];
  }
  const Array x = pad_image(a["x"], extra, 0.0);
  conv.input = part(x.shape(), 2);
  return with_bias(a, emit<Convolve>({x, a["weight"]}, conv));
}

Value convolve_transposed(Args a) {
  Convolution conv = convolution_of(a);
  require_channels(a, conv.out_channels);
  conv.result = Convolution::Result::Input;
  const Shape image = part(a["x"].shape(), 2);
  const Shape reach = reach_of(conv.window, conv.dilations);
  const Padding padding = padding_of(a, {reach[0] - conv.strides[0], reach[1] - conv.strides[1]});
  for (int axis : {0, 1}) {
    conv.input.push_back((image[axis] - 1) * conv.strides[axis] + reach[axis]);
    if (image[axis] == 0 || conv.input[axis] < padding.before[axis] + padding.after[axis]) {
      fail("the image is empty, or the padding is larger than the result");
    }
  }
  const Padding cropping{each(padding.before, std::negate<>()),
                         each(padding.after, std::negate<>())};
  return with_bias(a, pad_image(emit<Convolve>({a["weight"], a["x"]}, conv), cropping, 0.0));
}

// [batch, channels, rows, columns, window height, window width]
Array windows_of(Args a, const Array& x, const Scalar& fill) {
  require_rank(x, "x", 4, 4);
  const Shape window = pair_of(a, "kernel_size");
  const Shape strides = pair_of(a, "strides");
  const Array padded = pad_image(x, sliding_padding(a, window, strides), fill);
  return unfold(unfold(padded, 2, window[0], strides[0]), 3, window[1], strides[1]);
}

Value max_pool(Args a) {
  const Array windows = windows_of(a, a["x"], lowest(a["x"].dtype()));
  return reshape(emit<Reduce>({windows}, Op::Max, Axes{4, 5}, Ties::FirstWins),
                 part(windows.shape(), 0, 4));
}

Value average_pool(Args a) {
  const Array x = a["x"];
  const Array sums = reduce(Op::Add, windows_of(a, x, 0.0), {4, 5});
  const Array image = full(x.type().with_shape({1, 1, x.shape()[2], x.shape()[3]}), 1.0);
  return sums / reduce(Op::Add, windows_of(a, image, 0.0), {4, 5});
}

}  // namespace

Operators image_operators() {
  constexpr std::string_view kConvolution =
      "x: operand, weight: operand, bias: operand=none, stride=1, pad_mode='valid', pad=0, "
      "dilation=1, group=1";
  constexpr std::string_view kPooling =
      "x: operand, kernel_size, strides=1, pad_mode='valid', pad=0";
  return {
      {"Conv2D", kConvolution,
       "Correlates NCHW images with a weight of [out, in / group, h, w]. `pad` is a number, or "
       "top, bottom, left and right; pad_mode 'same' puts the odd cell last.",
       Style::Float, convolve},
      {"Conv2DTranspose", kConvolution,
       "The transpose of Conv2D, with a weight of [in, out / group, h, w].", Style::Float,
       convolve_transposed},
      {"MaxPool", kPooling,
       "The largest of each window, or NaN. The first of ties gets the gradient.", Style::Widened,
       max_pool},
      {"AvgPool", kPooling, "The mean of each window, not counting padding.", Style::Float,
       average_pool},
  };
}

}  // namespace graphrun
