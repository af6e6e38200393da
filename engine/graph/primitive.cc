#include "engine/graph/primitive.h"

#include "engine/trace/builder.h"
#include "engine/trace/shaping.h"

namespace graphrun {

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
