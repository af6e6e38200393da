#include "engine/operators/softmax.h"
#include "engine/operators/table.h"

namespace graphrun {
namespace {

Value cross_entropy(Args a) {
  const Array logits = a["logits"];
  const Array labels = a["labels"];
  require_rank(logits, "logits", 1);
  const int last = logits.rank() - 1;
  const Shape rows = without(logits.shape(), last);
  if (labels.shape() == logits.shape()) {
    const Array share = cast(labels, logits.dtype());
    const Array logarithm = log_softmax(logits, last);
    // A class that is ruled out, and has no share, adds nothing.
    const Array is_moot = equal(share, 0) & equal(logarithm, -HUGE_VAL);
    return -reduce(Op::Add, share * select(is_moot, 0, logarithm), {last});
  }
  if (labels.shape() != rows || (!is_integer(labels.dtype()) && labels.count() != 0)) {
    fail("the labels must be integers of shape ", shape_text(rows), ", or a distribution of shape ",
         shape_text(logits.shape()), ", but are ", labels);
  }
  const Array classes = expand_dims(check_index(labels, logits.shape()[last], false), last);
  const Array top = reduce_keeping(Op::Max, stop_gradient(logits), {last});
  return reshape(log_sum_exp(logits - top, last) - (gather(logits, classes, last) - top), rows);
}

}  // namespace

Operators loss_operators() {
  return {
      {"SoftmaxCrossEntropyWithLogits", "logits: operand, labels: tensor",
       "The loss of each row. Labels are class numbers from 0, or a distribution shaped as the "
       "logits.",
       Style::Float, cross_entropy},
  };
}

}  // namespace graphrun
