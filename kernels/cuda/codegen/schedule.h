// How the points of a program are dealt out to threads.
//
// A thread handles `width` neighbours along the vector axis at once. Where that axis is reduced,
// a group is one row and a chunk is `width` of its points. Otherwise a group is `width` rows, and
// a chunk is one point of each. The chunks of a group are shared by `lanes` threads in each of
// `splits` blocks.
#pragma once

#include "kernels/cuda/codegen/stages.h"

namespace graphrun::cuda {

struct Schedule {
  int vector_axis = -1;  // -1 if there are no axes
  bool is_along_rows = false;
  int width = 1;
  int64_t groups = 1;
  int64_t chunks = 1;
  int lanes = 1;
  int groups_per_block = 1;
  int64_t splits = 1;
  int64_t chunks_per_thread = 1;
  // Whether values stay in registers from one pass to the next, instead of being computed again.
  bool keeps_row = false;
  bool needs_64_bits = false;

  int block_size() const { return lanes * groups_per_block; }
  int64_t blocks_per_split() const { return divide_up(groups, groups_per_block); }
  // From one thread of a group to the next.
  int lane_stride() const { return is_along_rows ? 1 : groups_per_block; }
};

// For a program from with_gpu_axes.
Schedule schedule_for(const Program& program, const Stages& stages);

}  // namespace graphrun::cuda
