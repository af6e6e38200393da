#include "engine/primitives/linear.h"

#include "engine/primitives/batch.h"
#include "engine/primitives/shaping.h"
#include "engine/trace/builder.h"

namespace graphrun {

Tangents Linear::jvp(const Application& at, const Tangents& tangents) const {
  Arrays inputs = at.inputs;
  for (size_t index = 0; index < inputs.size(); ++index) {
    if (is_float(inputs[index].dtype())) {
      inputs[index] = tangents[index] ? *tangents[index] : zeros(inputs[index].type());
    }
  }
  return {Builder::current().emit(shared_from_this(), inputs)[0]};
}

Tangents Linear::vjp(const Application& at, const Tangents& cotangents, const Flags& wanted) const {
  Tangents result(wanted.size());
  for (size_t index = 0; index < wanted.size(); ++index) {
    if (wanted[index]) {
      result[index] = transposed(at, *cotangents[0], index);
    }
  }
  return result;
}

std::vector<Batched> Linear::batch(const Batch& batch, const std::vector<Batched>& inputs) const {
  return {{with_batch_axis(each(inputs, [&](const Batched& x) { return batch.spread(x); })), true}};
}

}  // namespace graphrun
