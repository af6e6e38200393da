// Runs the passes of a staged program on one tile, on one thread.
#pragma once

#include "kernels/cpu/base/kernels.h"
#include "kernels/cpu/fused/stages.h"

namespace graphrun::cpu {

class TileRunner {
 public:
  TileRunner(const StagedProgram& program, Buffers buffers, std::byte* scratch);

  // One of these comes first: a tile of the schedule, or any rows that fit in one.
  void take_tile(int64_t tile);
  void take_rows(int64_t first, int64_t count);

  void run_per_row(const Pass& pass);
  // One of the schedule's parts.
  void run_per_element(const Pass& pass, int64_t part);
  // A stretch of the run, for a schedule without lines.
  void run_columns(const Pass& pass, int64_t first, int64_t count);

  uint64_t* totals_of(const Totals& totals) const { return at<uint64_t>(scratch_ + totals.offset); }

 private:
  void go_to_piece(int64_t piece);
  void go_to_next_piece();
  void locate(const Pass& pass) const;
  const std::vector<Segment>& body_of(const Pass& pass) const;
  void run_piece(const Pass& pass, const Piece& piece);
  void run_repeats(const Pass& pass, const Piece& piece) const;
  void run_segments(const std::vector<Segment>& segments, const Piece& piece) const;

  const StagedProgram& program_;
  const Schedule& schedule_;
  Buffers buffers_;
  Address scratch_;
  Address* operands_;
  int64_t first_row_ = 0;
  int64_t rows_ = 0;
  int64_t column_ = 0;
  // The coordinates of Operand::Term. No grid has more axes, as each has a size of 2 at least.
  std::array<int64_t, 64> point_;
};

}  // namespace graphrun::cpu
