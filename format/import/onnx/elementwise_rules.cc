#include <cmath>

#include "format/import/onnx/rules.h"

namespace graphrun::onnx {
namespace {

// A plain number takes the dtype of the tensor beside it, so one of the two stays a tensor.
std::pair<std::string, std::string> operands_of(const Term& a, const Term& b) {
  return {b.is_plain_scalar() ? a.text : a.as_operand(), b.as_operand()};
}

void write_infix(Site& site, std::string_view sign) {
  const auto [a, b] = operands_of(site["a"], site["b"]);
  site.give(str(a, " ", sign, " ", b), site.broadcast_rank());
}

void write_call(Site& site, std::string_view name) {
  const auto [a, b] = operands_of(site["a"], site["b"]);
  site.give(str(name, "(", a, ", ", b, ")"), site.broadcast_rank());
}

Rule infix(std::string_view op, std::string_view sign) {
  return {op, "a, b", [=](Site& site) { write_infix(site, sign); }};
}

Rule same_name(std::string_view op) {
  return {op, "x", [=](Site& site) { site.give(str(op, site.fill("($x)")), site["x"].rank); }};
}

// The result has the dtype of the base.
void write_power(Site& site) {
  const std::optional<double> exponent = site["b"].number();
  if (site["b"].rank == 0 && exponent >= 0 && exponent < 100 && exponent == std::floor(*exponent)) {
    site.give(str(site["a"].text, " ** ", static_cast<int>(*exponent)), site["a"].rank);
  } else {
    site.give(site.fill("onnx_power($a, $b)"), site.broadcast_rank());
  }
}

void write_choice(Site& site) {
  const auto [a, b] = operands_of(site["a"], site["b"]);
  site.give(str("Select(", site["condition"].text, ", ", a, ", ", b, ")"), site.broadcast_rank());
}

// Before opset 11 the bounds are attributes, whose defaults are those of float32.
void write_clip(Site& site) {
  site.bind(site.node().opset < 11 ? "x, min=-3.4028235e38, max=3.4028235e38"
                                   : "x, min=none, max=none");
  const bool has_both = site.has("min") && site.has("max");
  site.give(site.fill(has_both ? "Clip($x, #min, #max)" : "onnx_clip($x, #min, #max)"),
            site.broadcast_rank());
}

// Before opset 13 it takes integers too.
void write_erf(Site& site) {
  site.give(site.fill(site.node().opset < 13 ? "Cast(Erf($x), $x.dtype)" : "Erf($x)"),
            site["x"].rank);
}

void write_cast(Site& site) {
  const DType dtype = site.dtype("to");
  const Term& x = site["x"];
  if (x.constant && is_writable(x.constant->cast(dtype), INT64_MAX)) {
    site.give(written_constant(x.constant->cast(dtype)));
  } else if (!x.plain.empty() && !x.constant && dtype == (x.is_bool ? DType::Bool : DType::Int64)) {
    site.give(&x);
  } else {
    site.give(str("Cast(", x.text, ", ", dtype, ")"), x.rank);
  }
}

void write_not(Site& site) {
  const Term& x = site["x"];
  if (x.sizes && x.sizes->size() == 1 && !x.constant) {
    give_sizes(site, {{"not " + x.sizes->front().as_operand(), std::nullopt, true}}, *x.rank, true);
  } else {
    site.give(site.fill("LogicalNot($x)"), x.rank);
  }
}

void write_parametric_relu(Site& site) {
  // Before opset 7, a vector lies along the channels.
  const bool is_per_channel = site.node().opset < 7 && site["slope"].rank == 1;
  const std::string_view slope =
      is_per_channel ? "Reshape($slope, [-1] + [1] * ($x.ndim - 2))" : "$slope";
  site.give(site.fill(str("Select($x < 0, ", slope, " * $x, $x)")), site.broadcast_rank());
}

// Only the draws of a graphrun seed can be repeated, so the node's own seed is passed over.
Rule random(std::string_view op, std::string_view signature, std::string_view pattern) {
  return {
      op, signature, [=](Site& site) {
        site.give(str("Cast(", site.fill(pattern), ", ", site.result_dtype(), ")"), {}).is_static =
            false;
      }};
}

void write_dropout(Site& site) {
  if (site.has("training_mode") && site["training_mode"].number() != 0) {
    const std::string ratio = site.has("ratio") ? site["ratio"].text : "0.5";
    site.lowering().add(
        site.binding({}, str("Assert(~", site["training_mode"].text, " | (", ratio,
                             " == 0), 'Dropout in training mode is not supported')")));
  }
  site.give(&site["x"]);
  if (site.wants(1)) {
    site.give(site.fill(site.node().opset < 10 ? "OnesLike($x)" : "Ones($x.shape, bool)"),
              site["x"].rank, 1);
  }
}

}  // namespace

Rules elementwise_rules() {
  Rules rules = {
      infix("Add", "+"),
      infix("Sub", "-"),
      infix("Mul", "*"),
      infix("Equal", "=="),
      infix("Less", "<"),
      infix("LessOrEqual", "<="),
      infix("Greater", ">"),
      infix("GreaterOrEqual", ">="),
      infix("And", "&"),
      infix("Or", "|"),
      infix("Xor", "^"),
      infix("BitwiseAnd", "&"),
      infix("BitwiseOr", "|"),
      infix("BitwiseXor", "^"),
      {"Div", "a, b", [](Site& site) { write_call(site, "Div"); }},
      {"Mod", "a, b, fmod=0",
       [](Site& site) { write_call(site, site.integer("fmod") != 0 ? "Mod" : "FloorMod"); }},
      {"BitShift", "a, b, direction",
       [](Site& site) {
         write_call(site, site.word("direction") == "LEFT" ? "LeftShift" : "RightShift");
       }},
      {"Pow", "a, b", write_power},
      {"Where", "condition, a, b", write_choice},
      {"Not", "x", write_not},
      {"Cast", "x, to, saturate=1, round_mode=none", write_cast},
      spelled("CastLike", "x, like, saturate=1, round_mode=none", "Cast($x, $like.dtype)",
              Ranked::AsFirst),
      spelled("Max", "*xs", "max($*)"),
      spelled("Min", "*xs", "min($*)"),
      spelled("Sum", "*xs", "AddN($*)"),
      spelled("Mean", "*xs", "AddN($*) / len($*)"),
      {"Clip", "?", write_clip},
      {"Erf", "x", write_erf},
      spelled("IsNaN", "x", "IsNan($x)"),
      spelled("IsInf", "x, detect_negative=1, detect_positive=1",
              "IsInf($x) & Select($x < 0, #detect_negative != 0, #detect_positive != 0)"),
      spelled("Relu", "x", "ReLU($x)"),
      spelled("LeakyRelu", "x, alpha=0.01", "LeakyReLU($x, #alpha)"),
      {"PRelu", "x, slope", write_parametric_relu},
      spelled("ThresholdedRelu", "x, alpha=1.0", "Select($x > #alpha, $x, 0)"),
      spelled("Elu", "x, alpha=1.0", "Elu($x, #alpha)"),
      spelled("Selu", "x, alpha=1.6732632, gamma=1.050701", "#gamma * Elu($x, #alpha)"),
      spelled("Celu", "x, alpha=1.0", "ReLU($x) + Minimum(#alpha * Expm1($x / #alpha), 0)"),
      spelled("HardSigmoid", "x, alpha=0.2, beta=0.5", "Clip(#alpha * $x + #beta, 0, 1)"),
      spelled("HardSwish", "x", "HSwish($x)"),
      spelled("Swish", "x, alpha=1.0", "$x * Sigmoid(#alpha * $x)"),
      spelled("Mish", "x", "$x * Tanh(Softplus($x))"),
      spelled("Softsign", "x", "$x / (1 + Abs($x))"),
      {"Gelu", "x, approximate='none'",
       [](Site& site) {
         site.give(str("GeLU(", site["x"].text,
                       ", approximate=", site.word("approximate") == "tanh", ")"),
                   site["x"].rank);
       }},
      spelled("ai.onnx.ml.Binarizer", "x, threshold=0.0",
              "Cast(onnx_real($x) > #threshold, $x.dtype)"),
      {"Dropout", "x, ratio=none, training_mode=none, seed=none", write_dropout},
      random("RandomNormal", "shape, dtype=1, mean=0.0, scale=1.0, seed=none",
             "#mean + #scale * StandardNormal(#shape)"),
      random("RandomNormalLike", "x, dtype=none, mean=0.0, scale=1.0, seed=none",
             "#mean + #scale * StandardNormal($x.shape)"),
      random("RandomUniform", "shape, dtype=1, low=0.0, high=1.0, seed=none",
             "#low + (#high - #low) * UniformReal(#shape)"),
      random("RandomUniformLike", "x, dtype=none, low=0.0, high=1.0, seed=none",
             "#low + (#high - #low) * UniformReal($x.shape)"),
  };
  for (std::string_view op :
       {"Abs",  "Acos", "Acosh", "Asin",     "Asinh", "Atan", "Atanh",      "BitwiseNot", "Ceil",
        "Cos",  "Cosh", "Exp",   "Floor",    "Log",   "Neg",  "Reciprocal", "Round",      "Sigmoid",
        "Sign", "Sin",  "Sinh",  "Softplus", "Sqrt",  "Tan",  "Tanh"}) {
    rules.push_back(same_name(op));
  }
  return rules;
}

}  // namespace graphrun::onnx
