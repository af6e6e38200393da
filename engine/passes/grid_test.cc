#include "engine/passes/grid.h"

#include "kernels/testing/matchers.h"
#include "kernels/testing/sample_dice.h"

namespace graphrun {
namespace {

// The element of a view that has this row-major number.
int64_t element_of(const StridedView& view, int64_t number) {
  Shape point(view.sizes.size());
  for (size_t axis = point.size(); axis-- > 0;) {
    point[axis] = number % view.sizes[axis];
    number /= view.sizes[axis];
  }
  return view.layout.at(point);
}

TEST_CASE("a layout through a view picks what the view itself would") {
  int followed = 0;
  for (uint64_t seed = 0; seed < 500; ++seed) {
    Dice dice(seed);
    Shape sizes = {dice.between(1, 4), dice.between(1, 6), dice.between(1, 4)};
    const Shape grid_sizes =
        dice.pick<Shape>({{element_count(sizes)}, {sizes[0] * sizes[1], sizes[2]}, sizes});
    dice.shuffle(sizes);
    const StridedView view{sizes, dice.broadcast_view(sizes).layout};
    Grid grid(grid_sizes);
    const std::optional<Grid::LayoutId> through = grid.through(Grid::kIdentity, view);
    if (!through) {
      continue;
    }
    ++followed;
    Shape split_sizes;
    for (const Axis& axis : grid.axes()) {
      split_sizes.push_back(axis.size);
    }
    Shape point(split_sizes.size());
    int64_t number = 0;
    do {
      REQUIRE(grid.layout(*through).at(point) == element_of(view, number++));
    } while (next_point(point, split_sizes));
  }
  CHECK(followed > 300);
}

TEST_CASE("a grid refuses a view that strides cannot express") {
  Grid grid({2, 3});
  CHECK_FALSE(grid.through(Grid::kIdentity, {{3, 2}, {0, {1, 3}}}));
}

}  // namespace
}  // namespace graphrun
