#include "engine/graph/primitive.h"

#include "kernels/support/lists.h"
#include "kernels/support/text.h"

namespace graphrun {

Residuals Residuals::of_linear(const Types& inputs) {
  return {each(inputs, [](const TensorType& type) { return !is_float(type.dtype()); }), false};
}

Tangents Primitive::jvp(const Application&, const Tangents&) const {
  throw std::logic_error(str(text(), " has no derivative"));
}

Tangents Primitive::vjp(const Application&, const Tangents&, const Flags&) const {
  throw std::logic_error(str(text(), " has no derivative"));
}

Tangents Primitive::add_vjp(const Application& at, Tangents&& cotangents, const Flags& wanted,
                            Tangents&) const {
  return vjp(at, cotangents, wanted);
}

std::vector<Batched> Primitive::batch(const Batch&, const std::vector<Batched>&) const {
  throw std::logic_error(str(text(), " has no batching rule"));
}

void Primitive::require(bool holds, const Types& inputs) const {
  if (!holds) {
    throw std::logic_error(str(text(), " cannot take (", join(inputs), ")"));
  }
}

}  // namespace graphrun
