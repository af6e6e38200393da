#include "engine/primitives/indexing.h"

#include "engine/primitives/batch.h"
#include "engine/primitives/maths.h"
#include "engine/trace/builder.h"

namespace graphrun {
namespace {

bool fits_along(const TensorType& index, const TensorType& table, int axis) {
  return index.dtype() == DType::Int64 && index.rank() == table.rank() &&
         without(index.shape(), axis) == without(table.shape(), axis);
}

}  // namespace

std::string CheckIndex::text() const {
  return str("check_index size=", size_, is_shifted_ ? " shifted" : "");
}

Types CheckIndex::result_types(const Types& inputs) const {
  require(inputs[0].dtype() == DType::Int64, inputs);
  return inputs;
}

std::vector<Batched> CheckIndex::batch(const Batch& batch,
                                       const std::vector<Batched>& inputs) const {
  const Array& index = inputs[0].array;
  const Array live = batch.mask ? select(Batch::along_batch(*batch.mask, index), index, 0) : index;
  return {{emit<CheckIndex>({live}, size_, is_shifted_), true}};
}

std::string Gather::text() const {
  return str("gather axis=", axis_);
}

Types Gather::result_types(const Types& inputs) const {
  require(fits_along(inputs[0], inputs[1], axis_), inputs);
  return {inputs[0].with_dtype(inputs[1].dtype())};
}

Array Gather::transposed(const Application& at, const Array& cotangent, size_t) const {
  // Repeats of an index add up in float32 at least.
  const Array wide = cast(cotangent, promote(cotangent.dtype(), DType::Float32));
  const Array sums =
      scatter(zeros(wide.type().with_shape(at.inputs[1].shape())), at.inputs[0], wide, axis_, true);
  return cast(sums, cotangent.dtype());
}

Tangents Gather::add_vjp(const Application& at, Tangents&& cotangents, const Flags& wanted,
                         Tangents& sums) const {
  if (!sums[1]) {
    return vjp(at, cotangents, wanted);
  }
  const Array sum = *std::exchange(sums[1], std::nullopt);
  const DType wide = promote(sum.dtype(), DType::Float32);
  return {std::nullopt, scatter_add_in(wide, sum, at.inputs[0], *cotangents[0], axis_)};
}

Array Gather::with_batch_axis(const Arrays& inputs) const {
  return gather(inputs[1], inputs[0], axis_ + 1);
}

std::string ScatterInto::text() const {
  return str(accumulates_ ? "scatter_add" : "scatter", " axis=", axis_);
}

Types ScatterInto::result_types(const Types& inputs) const {
  require(fits_along(inputs[0], inputs[2], axis_), inputs);
  require(inputs[1] == inputs[0].with_dtype(inputs[2].dtype()), inputs);
  return {inputs[2]};
}

Array ScatterInto::transposed(const Application& at, const Array& cotangent, size_t input) const {
  const Array& index = at.inputs[0];
  if (input == 2) {
    return accumulates_ ? cotangent
                        : scatter(cotangent, index, zeros(at.inputs[1].type()), axis_, false);
  }
  Array gathered = gather(cotangent, index, axis_);
  if (accumulates_ || index.shape()[axis_] <= 1) {
    return gathered;
  }
  // Of the updates to one place, only the last counts.
  const Array last = last_repeats(index, axis_, cotangent.shape()[axis_]);
  return select(equal(last, iota(last.dtype(), index.shape(), axis_)), gathered, 0);
}

Array ScatterInto::with_batch_axis(const Arrays& inputs) const {
  return scatter(inputs[2], inputs[0], inputs[1], axis_ + 1, accumulates_);
}

std::string SortOrder::text() const {
  return str("sort_order needed=", needed_, descending_ ? " descending" : "");
}

Types SortOrder::result_types(const Types& inputs) const {
  require(inputs[0].rank() > 0 && inputs[0].shape().back() <= INT32_MAX, inputs);
  return {inputs[0].with_dtype(DType::Int32)};
}

std::vector<Batched> SortOrder::batch(const Batch&, const std::vector<Batched>& inputs) const {
  return {{emit<SortOrder>({inputs[0].array}, descending_, needed_), true}};
}

}  // namespace graphrun
