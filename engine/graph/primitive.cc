#include "engine/graph/primitive.h"

#include "engine/trace/builder.h"
#include "engine/trace/shaping.h"
#include "engine/transforms/tangents.h"

namespace graphrun {

Residuals Residuals::of_linear(const Types& inputs) {
  return {each(inputs, [](const TensorType& type) { return !is_float(type.dtype()); }), false};
}

Array Batch::spread(const Batched& value) const {
  if (value.is_mapped) {
    return value.array;
  }
  return broadcast(value.array, inserted(value.array.shape(), 0, size));
}

Array Batch::along_batch(const Array& flags, const Array& mapped) {
  Shape shape(mapped.rank(), 1);
  shape[0] = flags.count();
  return reshape(flags, shape);
}

Tangents Primitive::jvp(const Application&, const Tangents&) const {
  throw std::logic_error(str(text(), " has no derivative"));
}

Tangents Primitive::vjp(const Application&, const Tangents&, const Flags&) const {
  throw std::logic_error(str(text(), " has no derivative"));
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): overriders empty it
Tangents Primitive::add_vjp(const Application& at, Tangents cotangents, const Flags& wanted,
                            Tangents sums) const {
  return accumulated(std::move(sums), vjp(at, cotangents, wanted));
}

std::vector<Batched> Primitive::batch(const Batch&, const std::vector<Batched>&) const {
  throw std::logic_error(str(text(), " has no batching rule"));
}

Arrays Primitive::recompute(const Arrays& inputs) const {
  return Builder::current().emit(shared_from_this(), inputs);
}

void Primitive::require(bool holds, const Types& inputs) const {
  if (!holds) {
    throw std::logic_error(str(text(), " cannot take (", join(inputs), ")"));
  }
}

}  // namespace graphrun
