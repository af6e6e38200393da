// Products, convolution, pooling, normalisation and quantisation.
#include <algorithm>

#include "format/import/onnx/precision.h"
#include "format/import/onnx/rules.h"

namespace graphrun::onnx {
namespace {

constexpr std::string_view kWindowAttributes =
    "auto_pad='NOTSET', dilations=none, kernel_shape=none, pads=none, strides=none";

void write_matmul(Site& site) {
  const bool has_matrices = site["a"].rank >= 2 && site["b"].rank >= 2;
  site.give(site.fill("$a @ $b"), has_matrices ? site.broadcast_rank() : Rank());
}

void write_gemm(Site& site) {
  const bool is_unscaled = site["alpha"].number() == 1 && site["beta"].number() == 1;
  const bool is_dense = is_unscaled && site.integer("transA") == 0 && site.integer("transB") != 0 &&
                        (!site.has("c") || site["c"].rank == 1);
  if (is_dense) {
    site.give(site.fill(site.has("c") ? "Dense($a, $b, $c)" : "Dense($a, $b)"), 2);
  } else {
    call_library(site, 2);
  }
}

// ", stride=2", or nothing if all have their usual value.
std::string keyword(std::string_view name, const Shape& numbers, int64_t usual) {
  if (std::ranges::count(numbers, usual) == std::ssize(numbers)) {
    return "";
  }
  const bool are_alike = std::ranges::count(numbers, numbers[0]) == std::ssize(numbers);
  return str(", ", name, "=", are_alike ? str(numbers[0]) : shape_text(numbers));
}

// ONNX lists all the starts, and then all the ends; the operators take them in pairs.
std::string padding_keywords(const Site& site) {
  const std::string mode = site.word("auto_pad");
  if (mode == "SAME_UPPER" || mode == "SAME_LOWER") {
    return mode == "SAME_UPPER" ? ", pad_mode='same'" : ", pad_mode='same_lower'";
  }
  if (mode != "NOTSET" && mode != "VALID" && !mode.empty()) {
    throw Unsupported("auto_pad " + in_quotes(mode));
  }
  const Shape pads = mode == "VALID" ? Shape() : site.integers("pads");
  Shape pairs;
  for (size_t axis = 0; axis < pads.size() / 2; ++axis) {
    pairs.insert(pairs.end(), {pads[axis], pads[axis + pads.size() / 2]});
  }
  return keyword("pad", pairs, 0);
}

Rank image_rank(const Site& site) {
  const auto axes = static_cast<int>(site.integers("kernel_shape").size());
  const Rank rank =
      axes > 0 ? axes + 2 : (site.has("w") && site["w"].rank ? site["w"].rank : site["x"].rank);
  if (rank > 5) {
    throw Unsupported(str(*rank - 2, " spatial axes"));
  }
  return rank;
}

std::string convolution_call(const Site& site, std::string_view operands, bool is_transposed) {
  const Rank rank = image_rank(site);
  const std::string_view suffix = is_transposed ? "Transpose" : "";
  const std::string callee =
      rank >= 3 ? str("Conv", *rank - 2, "D", suffix)
                : str("onnx_convolution(", site["w"].text, ", ", is_transposed, ")");
  return str(callee, "(", site.fill(operands), keyword("stride", site.integers("strides"), 1),
             padding_keywords(site), keyword("dilation", site.integers("dilations"), 1),
             keyword("group", site.integers("group"), 1),
             keyword("output_padding", site.integers("output_padding"), 0), ")");
}

// `pattern` holds the convolution of `operands` in place of its "@".
Rule convolution(std::string_view op, std::string_view inputs, std::string_view operands,
                 std::string_view pattern) {
  return {op, "?", [=](Site& site) {
            site.bind(str(inputs, ", group=1, ", kWindowAttributes));
            const size_t gap = pattern.find('@');
            const bool has_bias = op == "Conv" && site.has("b");
            site.give(str(site.fill(pattern.substr(0, gap)),
                          convolution_call(site, str(operands, has_bias ? ", $b" : ""), false),
                          site.fill(pattern.substr(gap + 1))),
                      image_rank(site));
          }};
}

void write_transposed_convolution(Site& site) {
  site.bind(
      str("x, w, b=none, group=1, output_padding=none, output_shape=none, ", kWindowAttributes));
  if (site.has("output_shape") || site.word("auto_pad").starts_with("SAME")) {
    call_library(site, image_rank(site));
  } else {
    site.give(convolution_call(site, site.has("b") ? "$x, $w, $b" : "$x, $w", true),
              image_rank(site));
  }
}

std::string pooling_name(const Site& site, std::string_view stem) {
  const size_t axes = site.integers("kernel_shape").size();
  if (axes == 0) {
    fail("its 'kernel_shape' is missing");
  }
  return axes == 2 ? str(stem) : str(stem, axes, "D");
}

// All but the closing parenthesis.
std::string pooling_arguments(const Site& site, std::string_view operand) {
  // With auto_pad, the size of the result is settled.
  const bool rounds_up =
      site.integer("ceil_mode") != 0 && !site.word("auto_pad").starts_with("SAME");
  return str("(", site.fill(operand), ", ", site["kernel_shape"].plain_or_text(),
             keyword("strides", site.integers("strides"), 1), padding_keywords(site),
             keyword("dilation", site.integers("dilations"), 1),
             rounds_up ? ", ceil_mode=true" : "");
}

void write_max_pool(Site& site) {
  site.bind(str("x, ceil_mode=0, storage_order=0, ", kWindowAttributes));
  const std::string arguments = pooling_arguments(site, "$x") + ")";
  if (site.wants(1)) {
    site.give_members(str("onnx_with_places(", site["x"].text, ", *MaxPoolWithArgmax", arguments,
                          site.fill(", #storage_order)")),
                      2, image_rank(site));
  } else {
    site.give(pooling_name(site, "MaxPool") + arguments, image_rank(site));
  }
}

void write_average_pool(Site& site) {
  site.bind(str("x, ceil_mode=0, count_include_pad=0, ", kWindowAttributes));
  site.give(str(pooling_name(site, "AvgPool"), pooling_arguments(site, "$x"),
                site.integer("count_include_pad") != 0 ? ", count_include_pad=true)" : ")"),
            image_rank(site));
}

void write_norm_pool(Site& site) {
  site.bind(str("x, ceil_mode=0, p=2, ", kWindowAttributes));
  site.give(str(pooling_name(site, "AvgPool"), pooling_arguments(site, "Abs($x) ** #p"),
                site.fill(", divisor=1) ** (1 / #p)")),
            image_rank(site));
}

void write_batch_norm(Site& site) {
  if (site.integer("training_mode") != 0) {
    site.give_members(
        site.fill(
            "onnx_batch_norm_training($x, $scale, $b, $mean, $variance, #epsilon, #momentum)"),
        3);
  } else if (site.integer("spatial") == 0 || site["x"].rank == 1) {
    site.give(site.fill("onnx_flat_batch_norm($x, [$scale, $b, $mean, $variance], #epsilon)"),
              site["x"].rank);
  } else {
    const std::string call = "BatchNorm($x, $scale, $b, $mean, $variance, epsilon=#epsilon)";
    // Since opset 14, the statistics may be wider than x.
    site.give(site.fill(site.node().opset < 14 ? call : str("Cast(", call, ", $x.dtype)")),
              site["x"].rank);
  }
}

void write_layer_norm(Site& site) {
  site.give(site.fill(str("LayerNorm($x, $scale, ", site.has("b") ? "$b" : "0",
                          site.integer("axis") == -1 ? "" : ", #axis", ", epsilon=#epsilon)")),
            site["x"].rank);
  if (site.wants(1) || site.wants(2)) {
    const std::string moments = site.let("moments", site.fill("onnx_moments($x, #axis, #epsilon)"));
    site.give(str("Cast(", moments, "[0], ", site.dtype("stash_type"), ")"), site["x"].rank, 1);
    site.give(str("Cast(", moments, "[1], ", site.dtype("stash_type"), ")"), site["x"].rank, 2);
  }
}

// The arguments that Quantize and Dequantize end with.
std::string block_keywords(const Site& site) {
  return keyword("axis", site.integers("axis"), 1) +
         keyword("block_size", site.integers("block_size"), 0);
}

void write_quantize(Site& site) {
  const DType dtype = site.integer("output_dtype") != 0 ? site.dtype("output_dtype") : DType::UInt8;
  const std::string zero =
      site.has("zero_point") ? site["zero_point"].text : str("Tensor(0, ", dtype, ")");
  // Since opset 23, ONNX says in which dtype it divides.
  const auto operand = [&](std::string_view name) {
    if (site.integer("precision") != 0) {
      return str("Cast(", site[name].text, ", ", site.dtype("precision"), ")");
    }
    return site.node().opset < 23 ? widened(site, site[name]) : site[name].text;
  };
  site.give(
      str("Quantize(", operand("x"), ", ", operand("scale"), ", ", zero, block_keywords(site), ")"),
      site["x"].rank);
}

void write_dequantize(Site& site) {
  const bool changes_dtype = site.integer("output_dtype") != 0;
  const std::string scale = changes_dtype ? widened(site, site["scale"]) : site["scale"].text;
  const std::string call = str("Dequantize(", site["x"].text, ", ", scale,
                               site.fill(", $zero_point"), block_keywords(site), ")");
  site.give(changes_dtype ? str("Cast(", call, ", ", site.dtype("output_dtype"), ")") : call,
            site["x"].rank);
}

Rule window_function(std::string_view op, std::string_view weights) {
  return {op, "size, periodic=1, output_datatype=1", [=](Site& site) {
            site.give(str(site.fill("Cast(onnx_cosine_window(#size, #periodic, "), weights, "), ",
                          site.dtype("output_datatype"), ")"),
                      1);
          }};
}

}  // namespace

Rules layer_rules() {
  return {
      {"MatMul", "a, b", write_matmul},
      {"Gemm", "a, b, c=none, alpha=1.0, beta=1.0, transA=0, transB=0", write_gemm},
      spelled("Einsum", "*xs, equation", "Einsum(#equation, $*)", Ranked::Unknown),
      convolution("Conv", "x, w, b=none", "$x, $w", "@"),
      convolution("ConvInteger", "x, w, x_zero=none, w_zero=none",
                  "onnx_centred($x, $x_zero, 1), onnx_centred($w, $w_zero, 0)",
                  "Cast(Round(@), int32)"),
      convolution("QLinearConv", "x, x_scale, x_zero, w, w_scale, w_zero, y_scale, y_zero, b=none",
                  "onnx_centred($x, $x_zero, 1), onnx_centred($w, $w_zero, 0), $b",
                  "onnx_requantized(Round(@), $x_scale * $w_scale / $y_scale, $y_zero)"),
      {"ConvTranspose", "?", write_transposed_convolution},
      {"MaxPool", "?", write_max_pool},
      {"AveragePool", "?", write_average_pool},
      {"LpPool", "?", write_norm_pool},
      spelled("GlobalAveragePool", "x", "ReduceMean($x, range(2, $x.ndim), keep_dims=true)"),
      spelled("GlobalMaxPool", "x", "ReduceMax($x, range(2, $x.ndim), keep_dims=true)"),
      spelled("GlobalLpPool", "x, p=2",
              "ReduceSum(Abs($x) ** #p, range(2, $x.ndim), keep_dims=true) ** (1 / #p)"),
      {"BatchNormalization",
       "x, scale, b, mean, variance, epsilon=1e-5, momentum=0.9, spatial=1, training_mode=0",
       write_batch_norm},
      {"LayerNormalization", "x, scale, b=none, axis=-1, epsilon=1e-5, stash_type=1",
       write_layer_norm},
      spelled("InstanceNormalization", "x, scale, b, epsilon=1e-5",
              "InstanceNorm($x, $scale, $b, #epsilon)", Ranked::AsFirst),
      {"QuantizeLinear",
       "x, scale, zero_point=none, axis=1, block_size=0, output_dtype=0, precision=0, saturate=1",
       write_quantize},
      {"DequantizeLinear", "x, scale, zero_point=none, axis=1, block_size=0, output_dtype=0",
       write_dequantize},
      window_function("HannWindow", "[0.5, 0.5, 0]"),
      window_function("HammingWindow", "[25 / 46, 21 / 46, 0]"),
      window_function("BlackmanWindow", "[0.42, 0.5, 0.08]"),
  };
}

}  // namespace graphrun::onnx
