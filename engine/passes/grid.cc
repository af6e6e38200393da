#include "engine/passes/grid.h"

#include <algorithm>

namespace graphrun {
namespace {

// One axis of a view, with what has been found out about the positions that a layout takes on it.
struct Digit {
  int64_t size;
  int64_t stride;
  int64_t unit = 1;  // its stride in the view's own row-major numbering
  int64_t lowest = 0;
  int64_t highest = 0;
};

// Innermost first, and as few as possible.
std::vector<Digit> digits_of(const StridedView& view) {
  std::vector<Digit> digits;
  int64_t unit = 1;
  for (size_t axis = view.sizes.size(); axis-- > 0;) {
    const int64_t size = view.sizes[axis];
    const int64_t stride = view.layout.strides[axis];
    if (size == 1) {
      continue;
    }
    if (!digits.empty() && stride == digits.back().stride * digits.back().size) {
      digits.back().size *= size;
    } else {
      digits.push_back({size, stride, unit});
    }
    unit *= size;
  }
  return digits;
}

}  // namespace

Grid::Grid(const Shape& shape, bool may_split) : may_split_(may_split) {
  for (int64_t size : shape) {
    axes_.push_back({size, false});
  }
  intern({0, contiguous_strides(shape)});
}

Grid::LayoutId Grid::intern(Layout layout) {
  for (size_t axis = 0; axis < axes_.size(); ++axis) {
    layout.strides[axis] = axes_[axis].size == 1 ? 0 : layout.strides[axis];
  }
  const auto id = static_cast<LayoutId>(std::ranges::find(layouts_, layout) - layouts_.begin());
  if (id == std::ssize(layouts_)) {
    layouts_.push_back(std::move(layout));
  }
  return id;
}

void Grid::split(size_t axis, int64_t inner) {
  axes_.insert(axes_.begin() + axis, {axes_[axis].size / inner, axes_[axis].is_reduced});
  axes_[axis + 1].size = inner;
  for (Layout& layout : layouts_) {
    layout.strides.insert(layout.strides.begin() + axis, layout.strides[axis] * inner);
  }
}

std::optional<Grid::LayoutId> Grid::through(LayoutId id, const StridedView& view) {
  std::vector<Digit> digits = digits_of(view);
  Layout result{view.layout.offset, Shape(axes_.size())};
  for (Digit& digit : digits) {
    digit.lowest = layouts_[id].offset / digit.unit % digit.size;
    digit.highest = digit.lowest;
    result.offset += digit.lowest * digit.stride;
  }
  for (size_t axis = 0; axis < axes_.size(); ++axis) {
    const int64_t stride = layouts_[id].strides[axis];
    if (stride == 0) {
      continue;
    }
    // Each axis of the grid must move one digit alone, and never carry into the next.
    Digit& digit = *std::find_if(digits.rbegin(), digits.rend(),
                                 [&](const Digit& d) { return d.unit <= std::abs(stride); });
    const int64_t step = stride / digit.unit;
    const int64_t travel = step * (axes_[axis].size - 1);
    if (stride % digit.unit != 0) {
      return std::nullopt;
    }
    if (std::abs(travel) >= digit.size) {
      const int64_t inner = digit.size / std::abs(step);
      if (!may_split_ || digit.size % step != 0 || axes_[axis].size % inner != 0) {
        return std::nullopt;
      }
      split(axis, inner);
      return through(id, view);
    }
    (travel < 0 ? digit.lowest : digit.highest) += travel;
    if (digit.lowest < 0 || digit.highest >= digit.size) {
      return std::nullopt;
    }
    result.strides[axis] = step * digit.stride;
  }
  return intern(result);
}

Grid::LayoutId Grid::sum(LayoutId a, LayoutId b) {
  Layout result = layouts_[a];
  result.offset += layouts_[b].offset;
  for (size_t axis = 0; axis < axes_.size(); ++axis) {
    result.strides[axis] += layouts_[b].strides[axis];
  }
  return intern(result);
}

bool Grid::covers(LayoutId id, int64_t count) const {
  std::vector<std::pair<int64_t, int64_t>> moves;
  for (size_t axis = 0; axis < axes_.size(); ++axis) {
    if (layouts_[id].strides[axis] != 0) {
      moves.emplace_back(std::abs(layouts_[id].strides[axis]), axes_[axis].size);
    }
  }
  std::ranges::sort(moves);
  int64_t covered = 1;
  for (const auto& [stride, size] : moves) {
    if (stride != covered) {
      return false;
    }
    covered *= size;
  }
  return covered == count;
}

int64_t Grid::repeats(LayoutId id) const {
  int64_t count = 1;
  for (size_t axis = 0; axis < axes_.size(); ++axis) {
    count *= layouts_[id].strides[axis] == 0 ? axes_[axis].size : 1;
  }
  return count;
}

bool Grid::is_per_row(LayoutId id) const {
  for (size_t axis = 0; axis < axes_.size(); ++axis) {
    if (axes_[axis].size > 1 && (layouts_[id].strides[axis] == 0) != axes_[axis].is_reduced) {
      return false;
    }
  }
  return true;
}

bool Grid::has_reduced_axes() const {
  return std::ranges::any_of(axes_, &Axis::is_reduced);
}

bool Grid::can_reduce(LayoutId id, int64_t count) const {
  if (has_reduced_axes()) {
    return is_per_row(id) && repeats(id) == count;
  }
  return repeats(id) == count || repeats(id) == 1;
}

Grid::LayoutId Grid::start_reducing(LayoutId id, const Shape& reduced_sizes) {
  if (repeats(id) == 1) {
    for (int64_t size : reduced_sizes) {
      axes_.push_back({size, true});
    }
    for (Layout& layout : layouts_) {
      layout.strides.resize(axes_.size());
    }
  }
  Layout row{0, Shape(axes_.size())};
  int64_t unit = 1;
  for (size_t axis = axes_.size(); axis-- > 0;) {
    if (layouts_[id].strides[axis] == 0 && axes_[axis].size > 1) {
      axes_[axis].is_reduced = true;
      row.strides[axis] = unit;
      unit *= axes_[axis].size;
    }
  }
  return intern(row);
}

}  // namespace graphrun
