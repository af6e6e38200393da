// What batching rules are written with.
#pragma once

#include "engine/graph/primitive.h"

namespace graphrun {

struct Batch {
  int64_t size = 0;
  // Inside a branch or loop on a mapped condition: the slices that really take it.
  std::optional<Array> mask;

  // With a batch axis, whether it had one or not.
  Array spread(const Batched& value) const;
  // A bool for each slice, shaped to broadcast against a mapped value.
  static Array along_batch(const Array& flags, const Array& mapped);
};

Arrays arrays_of(const std::vector<Batched>& values);
Flags mapped_flags(const std::vector<Batched>& values);
std::vector<Batched> with_flags(const Arrays& arrays, const Flags& flags);
// Gives a batch axis to those whose flag is set.
Arrays spread_where(const Batch& batch, const std::vector<Batched>& values, const Flags& flags);

}  // namespace graphrun
