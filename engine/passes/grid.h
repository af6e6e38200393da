// The grid of one kernel in the making, and the layouts that map it into values.
#pragma once

#include <optional>
#include <vector>

#include "kernels/device/program.h"

namespace graphrun {

// A tensor of shape `sizes`, whose elements lie somewhere by `layout`.
struct StridedView {
  Shape sizes;
  Layout layout;
};

// A layout here gives, for each point, the row-major number of an element of some value. That is
// the same for a value, its reshapes, and whatever is computed from it elementwise.
class Grid {
 public:
  // A number that stands for a layout. Equal layouts have the same one.
  using LayoutId = int;

  // A grid that cannot split axes keeps one for each of `shape`.
  explicit Grid(const Shape& shape, bool may_split = true);

  // Each point as an element of a contiguous value of that shape.
  static constexpr LayoutId kIdentity = 0;

  const std::vector<Axis>& axes() const { return axes_; }
  const Layout& layout(LayoutId id) const { return layouts_[id]; }

  // Where the elements that `id` picks of the view lie, if strides can say that.
  std::optional<LayoutId> through(LayoutId id, const StridedView& view);
  LayoutId sum(LayoutId a, LayoutId b);

  // Whether it visits each of `count` elements once, leaving aside axes on which it stays put.
  bool covers(LayoutId id, int64_t count) const;
  // How many points visit each element, by way of zero strides.
  int64_t repeats(LayoutId id) const;
  // Whether it stays put on exactly the reduced axes.
  bool is_per_row(LayoutId id) const;
  bool has_reduced_axes() const;

  // Whether a reduction of `count` elements, with results at `id`, could run along this grid.
  bool can_reduce(LayoutId id, int64_t count) const;
  // Marks or adds the axes for that, and returns a layout that numbers the points of a row.
  LayoutId start_reducing(LayoutId id, const Shape& reduced_sizes);

 private:
  LayoutId intern(Layout layout);
  void split(size_t axis, int64_t inner);

  bool may_split_;
  std::vector<Axis> axes_;
  std::vector<Layout> layouts_;
};

}  // namespace graphrun
