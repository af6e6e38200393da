#include "engine/operators/table.h"

namespace graphrun {
namespace {

Array masked(Args a, Array scores) {
  const Shape pairs = part(scores.shape(), scores.rank() - 2);
  if (a.has("mask")) {
    const Array mask = a["mask"];
    if (is_integer(mask.dtype())) {
      fail("the mask must be bool, to keep, or float, to add, but is ", mask);
    }
    const Shape leading = part(mask.shape(), 0, std::max(mask.rank() - 2, 0));
    const Array spread = broadcast_to(mask, joined(leading, pairs), "mask");
    scores = is_float(mask.dtype()) ? scores + cast(spread, scores.dtype())
                                    : select(spread, scores, -HUGE_VAL);
  }
  if (a.flag("is_causal")) {
    const Array last_key = iota(DType::Int32, pairs, 0) + (pairs[1] - pairs[0]);
    scores = select(iota(DType::Int32, pairs, 1) <= last_key, scores, -HUGE_VAL);
  }
  return scores;
}

// A query that may see no key gets zeros, not NaN.
Array weights_of(const Array& scores) {
  const Axes keys = {scores.rank() - 1};
  const Array top = reduce_keeping(Op::Max, stop_gradient(scores), keys);
  const Array is_blind = equal(top, -HUGE_VAL);
  const Array weights = apply(Op::Exp, scores - select(is_blind, 0, top));
  return weights * (1 / select(is_blind, 1, reduce_keeping(Op::Add, weights, keys)));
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
  return matmul(weights_of(masked(a, matmul(q, transpose_matrices(k)) * scale)), v);
}

}  // namespace

Operators attention_operators() {
  return {
      {"Attention",
       "q: operand, k: operand, v: operand, mask: tensor=none, is_causal=false, scale=none",
       "Softmax(q @ k.T * scale) @ v on [..., length, width]. A bool mask keeps and a float mask "
       "adds; `is_causal` lines the last query up with the last key.",
       Style::Float, attention},
  };
}

}  // namespace graphrun
