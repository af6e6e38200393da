#include "kernels/cpu/fused/operand_table.h"

#include <utility>

namespace graphrun::cpu {

OperandTable::OperandTable(const Schedule& schedule, bool is_per_element, Workspace& workspace,
                           Pass& pass)
    : schedule_(schedule),
      workspace_(workspace),
      pass_(pass),
      axes_(is_per_element ? schedule.vectorised() : schedule.rows),
      longest_(is_per_element ? schedule.chunk : schedule.tile_rows),
      repeated_(is_per_element ? schedule.repeated : -1) {}

Reach OperandTable::reach(const Access& access, DType dtype) const {
  return reach_along(schedule_.sizes, axes_, access.strides, size_of(dtype));
}

int OperandTable::add(const Access& access, int64_t step) {
  const auto place = static_cast<int>(pass_.operands.size());
  const auto rank = static_cast<int>(schedule_.sizes.size());
  // Scratch memory holds one tile, wherever that lies among the rows.
  const int first_axis = access.base == Access::Base::Scratch ? schedule_.rows.end : 0;
  Operand operand{access.base, access.buffer, access.offset};
  for (int axis = first_axis; axis < std::ssize(access.strides); ++axis) {
    if (access.strides[axis] != 0 && (axis < axes_.begin || axis >= axes_.end)) {
      operand.terms.push_back({axis, access.strides[axis]});
    }
  }
  if (step != 0 && axes_.begin >= first_axis) {
    operand.terms.push_back({rank, step});
  }
  pass_.operands.push_back(std::move(operand));
  pass_.advances.resize(round_up(place + 1, kOperandGroup));
  if (repeated_ >= 0 && !access.strides.empty()) {
    pass_.advances[place] = access.strides[repeated_];
  }
  if (access.row_index) {
    pass_.row_indices.push_back({place, *access.row_index, access.index_stride});
  }
  return place;
}

int OperandTable::add_constant(DType dtype, const Scalar& number) {
  const auto offset = static_cast<int64_t>(workspace_.constants.size() * sizeof(uint64_t));
  write_scalar(&workspace_.constants.emplace_back(), 0, lane_of(dtype), cast(number, dtype));
  return add({.base = Access::Base::Constants, .offset = offset});
}

int OperandTable::add_array(int64_t element_size) {
  return add({.offset = workspace_.reserve(workspace_.pitch(longest_, element_size))});
}

int OperandTable::add_vector() {
  return add({.offset = workspace_.reserve(kCacheLine)});
}

Segment OperandTable::staging(SegmentFunction function, const Access& access) {
  Segment segment{.run = function, .inputs = {add(access)}, .sizes = {1}, .strides = {0}};
  if (axes_.end > axes_.begin) {
    segment.sizes.assign(axes_.of(schedule_.sizes).begin(), axes_.of(schedule_.sizes).end());
    segment.strides.assign(axes_.of(access.strides).begin(), axes_.of(access.strides).end());
  }
  // Staging steps through the repeats itself, so only the body's view of the copy moves on.
  segment.repeat_stride = std::exchange(pass_.advances[segment.inputs[0]], 0);
  return segment;
}

int OperandTable::stage_into(SegmentFunction function, const Access& access, const Access& array,
                             int64_t element_size) {
  Segment segment = staging(function, access);
  segment.output = add(array, element_size);
  segment.pitch = pass_.advances[segment.output];
  pass_.stage_ins.push_back(segment);
  return segment.output;
}

int OperandTable::stage(SegmentFunction function, const Access& access, int64_t element_size,
                        std::vector<Segment>& segments) {
  Segment segment = staging(function, access);
  const int64_t pitch = workspace_.pitch(longest_, element_size);
  const int64_t runs = segment.repeat_stride == 0 ? 1 : round_up(schedule_.most_repeats, 4);
  const Access copy{.offset = workspace_.reserve(runs * pitch)};
  segment.pitch = runs == 1 ? 0 : pitch;
  segment.output = add(copy);
  const int moving = runs == 1 ? segment.output : add(copy);
  pass_.advances[moving] = segment.pitch;
  segments.push_back(std::move(segment));
  return moving;
}

std::optional<int> OperandTable::add_footprint(const Access& access, DType dtype) {
  const int64_t size = size_of(dtype);
  if (reach(access, dtype) == Reach::Contiguous) {
    return add(access, size);
  }
  // A transposed piece that takes all the repeats may still be one stretch of memory.
  if (repeated_ < 0 || access.strides[repeated_] != size ||
      schedule_.most_repeats != schedule_.sizes[repeated_]) {
    return std::nullopt;
  }
  const int64_t step = size * schedule_.most_repeats;
  if (reach_along(schedule_.sizes, axes_, access.strides, step) != Reach::Contiguous) {
    return std::nullopt;
  }
  const int place = add(access, step);
  pass_.advances[place] = longest_ * size;
  return place;
}

}  // namespace graphrun::cpu
