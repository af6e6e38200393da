#include "engine/operators/table.h"
#include "engine/primitives/attend.h"

namespace graphrun {
namespace {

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
