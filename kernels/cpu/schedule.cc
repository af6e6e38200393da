#include "kernels/cpu/schedule.h"

#include <algorithm>

#include "kernels/cpu/segment.h"

namespace graphrun::cpu {
namespace {

// A run shorter than this wastes most of a block, so it takes in the next axis.
constexpr int64_t kShortRun = 24;
constexpr int64_t kTileElements = 8192;
constexpr int64_t kMostTileRows = 256;
constexpr int64_t kEnoughTasks = 64;
constexpr int64_t kLeastPartElements = 16384;

AxisRange range_of(const Shape& sizes, int begin, int end) {
  AxisRange range{begin, end};
  range.points = element_count(range.of(sizes));
  return range;
}

// The last axes of [begin, end) that make a long enough run.
AxisRange innermost(const Shape& sizes, int begin, int end) {
  AxisRange range{end, end};
  while (range.begin > begin && range.points < kShortRun) {
    range = range_of(sizes, range.begin - 1, end);
  }
  return range;
}

bool moves_along_rows(const Program& program, const Layout& layout) {
  for (size_t axis = 0; axis < program.axes.size(); ++axis) {
    if (program.axes[axis].is_reduced && layout.strides[axis] != 0) {
      return true;
    }
  }
  return false;
}

// Rough cycles for each element, if these axes are vectorised.
double cost_along(Program& program, const Shape& sizes, const AxisRange& range) {
  const auto steps = static_cast<double>(program.steps.size());
  const auto blocks = static_cast<double>(divide_up(range.points, 64));
  double cost = (40 + 5 * steps * blocks) / static_cast<double>(range.points);
  for (const Layout* layout : program.layouts()) {
    if (moves_along_rows(program, *layout) &&
        reach_along(sizes, range, layout->strides) == Reach::Strided) {
      cost += std::abs(layout->strides[range.end - 1]) < 16 ? 1 : 3;
    }
  }
  return cost;
}

void divide_axes(Program& program, Schedule& schedule) {
  const Shape& sizes = schedule.sizes;
  const int rank = static_cast<int>(sizes.size());
  const int parallel = std::ranges::count(program.axes, false, &Axis::is_reduced);
  const bool reduces = parallel < rank || std::ranges::any_of(program.steps, [](const Step& step) {
                         return std::holds_alternative<step::Reduce>(step.action);
                       });
  schedule.run = innermost(sizes, reduces ? parallel : 0, rank);
  const int first_column = reduces ? parallel : schedule.run.begin;
  schedule.rows = range_of(sizes, std::max(first_column - 1, 0), first_column);

  const AxisRange across = innermost(sizes, 0, parallel);
  if (reduces && (!schedule.is_along() ||
                  cost_along(program, sizes, across) < cost_along(program, sizes, schedule.run))) {
    schedule.rows = across;
    schedule.run = {rank, rank};
  }
  schedule.outer = range_of(sizes, 0, schedule.rows.begin);
  schedule.lines = range_of(sizes, first_column, schedule.run.begin);
}

}  // namespace

Reach reach_along(const Shape& sizes, const AxisRange& range, const Shape& strides,
                  int64_t element) {
  bool is_contiguous = true;
  bool is_constant = true;
  for (int axis = range.end; axis-- > range.begin;) {
    is_contiguous = is_contiguous && strides[axis] == element;
    is_constant = is_constant && strides[axis] == 0;
    element *= sizes[axis];
  }
  if (is_contiguous) {
    return Reach::Contiguous;
  }
  return is_constant ? Reach::Constant : Reach::Strided;
}

Schedule block_schedule(const Program& program) {
  const Shape sizes = {program.axes[0].size, program.axes[1].size};
  return {.sizes = sizes,
          .rows = range_of(sizes, 0, 1),
          .lines = {1, 1},
          .run = range_of(sizes, 1, 2),
          .tile_rows = std::min(sizes[0], kMostTileRows),
          .chunk = 1024};
}

Schedule choose_schedule(Program& program) {
  Schedule schedule;
  for (const Axis& axis : program.axes) {
    schedule.sizes.push_back(axis.size);
  }
  divide_axes(program, schedule);

  // A transposed operand is read in short pieces, whose cache lines the next rows use again.
  const AxisRange& vectorised = schedule.is_along() ? schedule.run : schedule.rows;
  const bool is_strided = std::ranges::any_of(program.layouts(), [&](const Layout* layout) {
    return reach_along(schedule.sizes, vectorised, layout->strides) == Reach::Strided;
  });
  schedule.chunk = is_strided ? 256 : 1024;
  const int64_t rows_in_cache =
      std::clamp<int64_t>(kTileElements / schedule.columns(), is_strided ? 16 : 1, kMostTileRows);
  const int64_t tile_rows = schedule.is_along() ? rows_in_cache : schedule.chunk;
  schedule.tile_rows = std::min(tile_rows, schedule.rows.points);

  if (schedule.tiles() < kEnoughTasks / 4) {
    const int64_t worthwhile = schedule.tile_rows * schedule.columns() / kLeastPartElements;
    schedule.parts = std::max<int64_t>(
        std::min({worthwhile, schedule.pieces(), kEnoughTasks / schedule.tiles()}), 1);
  }
  return schedule;
}

}  // namespace graphrun::cpu
