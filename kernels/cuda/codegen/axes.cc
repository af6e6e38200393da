#include "kernels/cuda/codegen/axes.h"

#include <algorithm>

namespace graphrun::cuda {
namespace {

// Moves the innermost `size` of an axis to a new, last axis.
void split_off(Program& program, size_t axis, int64_t size) {
  program.axes[axis].size /= size;
  program.axes.push_back({size, false});
  for (Layout* layout : program.layouts()) {
    layout->strides.push_back(layout->strides[axis]);
    layout->strides[axis] *= size;
  }
}

// Where memory runs along the last axis for one buffer and along another axis for a second, a warp
// covers a patch of the two axes. It then uses every byte of the sectors that it touches.
Program with_transpose_tiles(Program program) {
  constexpr int64_t kTileRows = 8;
  constexpr int64_t kTileColumns = 16;
  const size_t rank = program.axes.size();
  if (program.axes.back().size % kTileColumns != 0) {
    return program;
  }
  for (const Layout* layout : program.layouts()) {
    const Shape& strides = layout->strides;
    const auto axis = static_cast<size_t>(std::ranges::find(strides, 1) - strides.begin());
    if (std::abs(strides.back()) > 1 && axis < rank && program.axes[axis].size % kTileRows == 0) {
      split_off(program, axis, kTileRows);
      split_off(program, rank - 1, kTileColumns);
      break;
    }
  }
  return program;
}

// Wide loads need a length that they divide. For a long run they are worth a second launch.
std::vector<Program> with_ragged_end_apart(Program program) {
  constexpr int64_t kLongRun = 1 << 18;
  constexpr int64_t kWidestPack = 16;
  const int64_t size = program.axes[0].size;
  if (size < kLongRun || size % kWidestPack == 0) {
    return {std::move(program)};
  }
  Program end = program;
  end.axes[0].size = size % kWidestPack;
  program.axes[0].size -= end.axes[0].size;
  for (Layout* layout : end.layouts()) {
    layout->offset += program.axes[0].size * layout->strides[0];
  }
  return {std::move(program), std::move(end)};
}

}  // namespace

std::vector<Program> with_gpu_axes(const Program& program) {
  Program canonical = with_canonical_axes(program);
  if (canonical.axes.empty() || canonical.row_length() > 1) {
    return {std::move(canonical)};
  }
  if (canonical.axes.size() == 1) {
    return with_ragged_end_apart(std::move(canonical));
  }
  return {with_transpose_tiles(std::move(canonical))};
}

}  // namespace graphrun::cuda
