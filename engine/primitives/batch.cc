#include "engine/primitives/batch.h"

#include "engine/primitives/shaping.h"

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

Arrays arrays_of(const std::vector<Batched>& values) {
  return each(values, [](const Batched& value) { return value.array; });
}

Flags mapped_flags(const std::vector<Batched>& values) {
  return each(values, [](const Batched& value) { return value.is_mapped; });
}

std::vector<Batched> with_flags(const Arrays& arrays, const Flags& flags) {
  auto flag = flags.begin();
  return each(arrays, [&](const Array& array) { return Batched{array, *flag++}; });
}

Arrays spread_where(const Batch& batch, const std::vector<Batched>& values, const Flags& flags) {
  auto flag = flags.begin();
  return each(values, [&](const Batched& x) { return *flag++ ? batch.spread(x) : x.array; });
}

}  // namespace graphrun
