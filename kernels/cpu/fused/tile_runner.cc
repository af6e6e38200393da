#include "kernels/cpu/fused/tile_runner.h"

#include <algorithm>

namespace graphrun::cpu {

TileRunner::TileRunner(const StagedProgram& program, Buffers buffers, std::byte* scratch)
    : program_(program),
      schedule_(program.schedule),
      buffers_(buffers),
      scratch_(reinterpret_cast<Address>(scratch)),
      operands_(at<Address>(scratch_ + program.table)) {
  std::fill_n(point_.begin(), schedule_.sizes.size(), 0);
}

void TileRunner::take_tile(int64_t tile) {
  int64_t first = 0;
  if (tile != 0) {
    const int64_t tiles_in_rows = divide_up(schedule_.rows.points, schedule_.tile_rows);
    first = tile % tiles_in_rows * schedule_.tile_rows;
    int64_t outer = tile / tiles_in_rows;
    for (int axis = schedule_.outer.end; axis-- > 0;) {
      point_[axis] = outer % schedule_.sizes[axis];
      outer /= schedule_.sizes[axis];
    }
  }
  take_rows(first, std::min(schedule_.tile_rows, schedule_.rows.points - first));
}

void TileRunner::take_rows(int64_t first, int64_t count) {
  first_row_ = first;
  rows_ = count;
  if (schedule_.rows.points > 1) {
    point_[schedule_.rows.begin] = first;
  }
}

void TileRunner::run_per_row(const Pass& pass) {
  if (!pass.body.empty()) {
    run_piece(pass, {first_row_, rows_, 1, pass.advances});
  }
}

void TileRunner::run_per_element(const Pass& pass, int64_t part) {
  if (pass.body.empty()) {
    return;
  }
  const int64_t begin = part == 0 ? 0 : program_.pieces * part / schedule_.parts;
  const int64_t end = part + 1 == schedule_.parts ? program_.pieces
                                                  : program_.pieces * (part + 1) / schedule_.parts;
  go_to_piece(begin);
  int64_t terms = 0;
  for (int64_t index = begin; index < end; ++index) {
    Piece piece{first_row_, rows_, 1, pass.advances};
    if (schedule_.is_along()) {
      piece.start = column_;
      piece.count = std::min(schedule_.chunk, schedule_.run.points - column_);
      piece.repeats = rows_;
    }
    if (schedule_.repeats_lines()) {
      const int axis = schedule_.repeated;
      piece.repeats = std::min(schedule_.most_repeats, schedule_.sizes[axis] - point_[axis]);
    }
    run_piece(pass, piece);
    terms += piece.repeats;
    if (terms + schedule_.most_repeats > kTermsPerFold || index + 1 == end) {
      run_segments(pass.folds, piece);
      terms = 0;
    }
    go_to_next_piece();
  }
}

void TileRunner::run_columns(const Pass& pass, int64_t first, int64_t count) {
  for (int64_t done = 0; done < count && !pass.body.empty(); done += schedule_.chunk) {
    run_piece(pass, {first + done, std::min(schedule_.chunk, count - done), rows_, pass.advances});
  }
}

void TileRunner::go_to_piece(int64_t piece) {
  // A whole pass ends where it began, and a runner that does only a part starts afresh.
  if (piece == 0) {
    return;
  }
  const int64_t chunks = divide_up(schedule_.run.points, schedule_.chunk);
  column_ = piece % chunks * schedule_.chunk;
  piece /= chunks;
  for (int axis = schedule_.lines.end; axis-- > schedule_.lines.begin;) {
    const int64_t count = divide_up(schedule_.sizes[axis], schedule_.piece_length(axis));
    point_[axis] = piece % count * schedule_.piece_length(axis);
    piece /= count;
  }
}

void TileRunner::go_to_next_piece() {
  column_ += schedule_.chunk;
  if (column_ < schedule_.run.points) {
    return;
  }
  column_ = 0;
  for (int axis = schedule_.lines.end; axis-- > schedule_.lines.begin;) {
    point_[axis] += schedule_.piece_length(axis);
    if (point_[axis] < schedule_.sizes[axis]) {
      return;
    }
    point_[axis] = 0;
  }
}

// Points each operand at the first element of the piece.
void TileRunner::locate(const Pass& pass) const {
  const std::array<Address, 4> bases = {
      0, scratch_, reinterpret_cast<Address>(program_.workspace.constants.data()), 0};
  Address* next = operands_;
  for (const Operand& operand : pass.operands) {
    Address address = operand.offset + bases[static_cast<int>(operand.base)];
    if (operand.base == Access::Base::Buffer) {
      address += reinterpret_cast<Address>(buffers_[operand.buffer]);
    }
    for (const Operand::Term& term : operand.terms) {
      address += point_[term.coordinate] * term.stride;
    }
    *next++ = address;
  }
  for (const RowIndex& index : pass.row_indices) {
    operands_[index.operand] += *at<int64_t>(scratch_ + index.indices) * index.stride;
  }
}

const std::vector<Segment>& TileRunner::body_of(const Pass& pass) const {
  if (!pass.streaming) {
    return pass.body;
  }
  const auto& [body, buffer, may_overwrite] = *pass.streaming;
  return may_overwrite && buffers_[*may_overwrite] == buffers_[buffer] ? pass.body : body;
}

void TileRunner::run_piece(const Pass& pass, const Piece& piece) {
  point_[schedule_.sizes.size()] = piece.start;
  locate(pass);
  run_segments(pass.stage_ins, piece);
  run_segments(pass.hoisted, {piece.start, piece.count, 1, piece.advances});
  if (piece.repeats == 1 || (pass.body.size() == 1 && pass.row_indices.empty())) {
    run_segments(body_of(pass), piece);
  } else {
    run_repeats(pass, piece);
  }
  run_segments(pass.stage_outs, piece);
}

// For a body that is more than the machine can repeat by itself.
void TileRunner::run_repeats(const Pass& pass, const Piece& piece) const {
  const Piece single{piece.start, piece.count, 1, piece.advances};
  run_segments(body_of(pass), single);
  for (int64_t repeat = 1; repeat < piece.repeats; ++repeat) {
    for (size_t place = 0; place < pass.operands.size(); ++place) {
      operands_[place] += piece.advances[place];
    }
    if (!schedule_.repeats_lines()) {
      for (const RowIndex& index : pass.row_indices) {
        const int64_t* indices = at<int64_t>(scratch_ + index.indices);
        operands_[index.operand] += (indices[repeat] - indices[repeat - 1]) * index.stride;
      }
    }
    run_segments(body_of(pass), single);
  }
}

void TileRunner::run_segments(const std::vector<Segment>& segments, const Piece& piece) const {
  for (const Segment& segment : segments) {
    segment.run(segment, operands_, piece);
  }
}

}  // namespace graphrun::cpu
