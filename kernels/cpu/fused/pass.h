// One sweep over a tile: segments, and where their operands lie.
#pragma once

#include <optional>
#include <vector>

#include "kernels/cpu/fused/schedule.h"
#include "kernels/cpu/fused/segment.h"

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

// An address is its base, plus `offset`, plus coordinates of the piece's first element times
// strides.
struct Operand {
  struct Term {
    // An axis of the grid or, one beyond those, the position among the vectorised axes.
    int coordinate;
    int64_t stride;
  };

  Access::Base base;
  int buffer;
  int64_t offset;
  std::vector<Term> terms;
};

// An operand that each row moves on by its own int64, from an array in scratch memory.
struct RowIndex {
  int operand;
  int64_t indices;
  int64_t stride;
};

// A body that bypasses the caches, for when its result does not lie over an operand: that would be
// in cache anyway.
struct Streaming {
  std::vector<Segment> body;
  int buffer;
  std::optional<int> may_overwrite;
};

struct Pass {
  std::vector<Operand> operands;
  std::vector<RowIndex> row_indices;
  // See Piece.
  std::vector<int64_t> advances;

  // A piece runs these in order. The hoisted ones compute what all its repeats have in common.
  std::vector<Segment> stage_ins;
  std::vector<Segment> hoisted;
  std::vector<Segment> body;
  std::vector<Segment> stage_outs;
  std::optional<Streaming> streaming;
  // Run now and then across the rows, to move short float sums into their totals.
  std::vector<Segment> folds;
};

// Hands out the places in each thread's scratch memory and in a program's table of constants.
struct Workspace {
  int64_t block_lanes;
  int64_t scratch_bytes = 0;
  std::vector<uint64_t> constants;

  // The bytes between arrays, which leave room for a whole last block. The odd line keeps them from
  // competing for the same cache sets.
  int64_t pitch(int64_t elements, int64_t element_size) const {
    return round_up(round_up(elements, block_lanes) * element_size, kCacheLine) + kCacheLine;
  }

  int64_t reserve(int64_t bytes) {
    const int64_t offset = scratch_bytes;
    // A block that starts off the usual positions can reach further still.
    scratch_bytes += bytes + kLargestBlock * sizeof(int64_t) + kCacheLine;
    return offset;
  }
};

}  // namespace graphrun::cpu
