// One sweep over a tile: segments, and where their operands lie.
#pragma once

#include <optional>
#include <vector>

#include "kernels/cpu/schedule.h"
#include "kernels/cpu/segment.h"

namespace graphrun::cpu {

// Where an operand's elements are. Offsets and strides are in bytes, except for Numbers.
struct Access {
  enum class Base : uint8_t {
    Buffer,
    Scratch,
    Constants,
    Numbers,  // no memory: the address is the value
  };

  Base base = Base::Scratch;
  int buffer = 0;
  int64_t offset = 0;
  // For each axis of the grid; empty if the operand does not move. In scratch memory, positions
  // count from the first row of the tile.
  Shape strides;
  // Where in scratch memory each row has an int64 that moves it on by `index_stride`.
  std::optional<int64_t> row_index;
  int64_t index_stride = 0;
};

struct Operand {
  Access access;
  // Bytes from one element of a run to the next; 0 for a splat and for what is staged.
  int64_t step = 0;
};

struct Pass {
  std::vector<Operand> operands;
  std::vector<Segment> segments;
  // Run now and then across the rows, to move short float sums into their totals.
  std::vector<Segment> folds;
};

// Hands out the places in each thread's scratch memory and in a program's table of constants.
struct Workspace {
  int64_t scratch_bytes = 0;
  std::vector<uint64_t> constants;

  // Leaves room for a whole last block.
  int64_t reserve(int64_t elements, int64_t element_size) {
    const int64_t offset = scratch_bytes;
    // The odd line keeps equal arrays from competing for the same cache sets.
    scratch_bytes += round_up(elements, kLargestBlock) * element_size + 64;
    return offset;
  }
};

}  // namespace graphrun::cpu
