#include "engine/bodies/composite.h"
#include "engine/operators/table.h"

namespace graphrun {
namespace {

struct AttentionSettings {
  double scale = 1;
  bool is_causal = false;
  bool is_safe = true;
};

constexpr size_t kMaskOperand = 3;

Array masked_scores(const Arrays& operands, const AttentionSettings& settings) {
  Array scores = matmul(operands[0], transpose_matrices(operands[1])) * settings.scale;
  const Shape pairs = part(scores.shape(), scores.rank() - 2);
  if (operands.size() > kMaskOperand) {
    const Array& mask = operands[kMaskOperand];
    scores = mask.dtype() == DType::Bool ? select(mask, scores, -HUGE_VAL) : scores + mask;
  }
  if (settings.is_causal) {
    const Array last_key = iota(DType::Int32, pairs, 0) + (pairs[1] - pairs[0]);
    scores = select(iota(DType::Int32, pairs, 1) <= last_key, scores, -HUGE_VAL);
  }
  return scores;
}

// If it is safe, a query that sees no key gets zeros, not NaN.
Array attend_by_parts(const Arrays& operands, const AttentionSettings& settings) {
  const Array scores = masked_scores(operands, settings);
  const Axes keys = {scores.rank() - 1};
  const Array top = reduce_keeping(Op::Max, stop_gradient(scores), keys);
  const Array is_blind = settings.is_safe ? equal(top, -HUGE_VAL) : scalar(DType::Bool, false);
  const Array weights = apply(Op::Exp, scores - select(is_blind, 0, top));
  const Array total = select(is_blind, 1, reduce_keeping(Op::Add, weights, keys));
  return matmul(weights * (1 / total), operands[2]);
}

Attention attention_kernel(const Types& operands, const std::vector<Layout>& layouts,
                           const AttentionSettings& settings) {
  const Shape& q = operands[0].shape();
  const Shape& v = operands[2].shape();
  Attention kernel{.batch = part(q, 0, q.size() - 2),
                   .queries = q.end()[-2],
                   .keys = v.end()[-2],
                   .width = q.back(),
                   .value_width = v.back(),
                   .scale = settings.scale,
                   .is_causal = settings.is_causal,
                   .is_safe = settings.is_safe,
                   .q = layouts[0],
                   .k = layouts[1],
                   .v = layouts[2]};
  if (operands.size() > kMaskOperand) {
    kernel.mask = {operands[kMaskOperand].dtype(), layouts[kMaskOperand]};
  }
  return kernel;
}

CompositeDefinition attention_composite(const AttentionSettings& settings) {
  return {.text = str("attend scale=", settings.scale, settings.is_causal ? " causal" : "",
                      settings.is_safe ? "" : " unsafe"),
          .body = [=](const Arrays& operands) { return attend_by_parts(operands, settings); },
          .kernel =
              [=](const Types& operands, const std::vector<Layout>& layouts) {
                return attention_kernel(operands, layouts, settings);
              }};
}

// For q, k, v and perhaps a mask, whose leading axes broadcast.
Array attend(const Arrays& operands, const AttentionSettings& settings) {
  const auto is_empty = [](const Array& operand) { return operand.count() == 0; };
  if (operands[0].dtype() != DType::Float32 || std::ranges::any_of(operands, is_empty)) {
    return attend_by_parts(operands, settings);
  }
  const Shape batch = broadcast_shapes(each(operands, [](const Array& operand) {
    return Array::unknown(operand.type().with_shape(part(operand.shape(), 0, operand.rank() - 2)));
  }));
  const Arrays spread = each(operands, [&](const Array& operand) {
    return broadcast(operand, joined(batch, part(operand.shape(), operand.rank() - 2)));
  });
  return composite(attention_composite(settings), spread);
}

// With a row for each query and a column for each key.
Array mask_of(Args a) {
  const Array mask = a["mask"];
  if (is_integer(mask.dtype())) {
    fail("the mask must be bool, to keep, or float, to add, but is ", mask);
  }
  const Shape leading = part(mask.shape(), 0, std::max(mask.rank() - 2, 0));
  const Shape pairs = {a["q"].shape().end()[-2], a["k"].shape().end()[-2]};
  return broadcast_to(is_float(mask.dtype()) ? cast(mask, a["q"].dtype()) : mask,
                      joined(leading, pairs), "mask");
}

Value attention(Args a) {
  const Array q = a["q"];
  const Array k = a["k"];
  const Array v = a["v"];
  for (std::string_view name : {"q", "k", "v"}) {
    require_rank(a[name], name, 2);
  }
  if (q.shape().back() != k.shape().back() || k.shape().end()[-2] != v.shape().end()[-2]) {
    fail("q and k must have one width, and k and v one length, but they are ", q, ", ", k, " and ",
         v);
  }
  const auto width = static_cast<double>(std::max<int64_t>(q.shape().back(), 1));
  const double scale = a.has("scale") ? a.real("scale") : 1 / std::sqrt(width);
  const Arrays operands = a.has("mask") ? Arrays{q, k, v, mask_of(a)} : Arrays{q, k, v};
  return attend(operands, {scale, a.flag("is_causal"), a.flag("safe_softmax")});
}

}  // namespace

Operators attention_operators() {
  return {
      {"Attention",
       "q: operand, k: operand, v: operand, mask: tensor=none, is_causal=false, scale=none, "
       "safe_softmax=true",
       "Softmax(q @ k.T * scale) @ v on [..., length, width]. A bool mask keeps and a float mask "
       "adds; `is_causal` lines the last query up with the last key. A hidden key has the weight "
       "0, so a NaN or infinity in its row of v still gives NaN. A query that sees no key weighs "
       "all by 0; without `safe_softmax` it gives NaN, as Softmax does.",
       Style::Float, attention},
  };
}

}  // namespace graphrun
