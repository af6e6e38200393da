// Runs a staged program, tile by tile.
#include "kernels/cpu/fused.h"

#include <algorithm>
#include <cstring>

#include "kernels/cpu/stages.h"
#include "kernels/op_math.h"

namespace graphrun::cpu {
namespace {

// Across rows, a float32 sum takes this many terms before it moves into its float64 total.
constexpr int64_t kTermsPerFold = 128;

// Runs passes on one tile, on one thread.
class TileRunner {
 public:
  TileRunner(const StagedProgram& program, Buffers buffers, std::byte* scratch, int64_t tile)
      : program_(program),
        schedule_(program.schedule),
        buffers_(buffers),
        scratch_(reinterpret_cast<Address>(scratch)),
        addresses_(at<Address>(scratch_ + program.workspace.scratch_bytes)) {
    if (tile != 0) {
      const int64_t tiles_in_rows = divide_up(schedule_.rows.points, schedule_.tile_rows);
      outer_ = tile / tiles_in_rows;
      first_row_ = tile % tiles_in_rows * schedule_.tile_rows;
    }
    rows_ = std::min(schedule_.tile_rows, schedule_.rows.points - first_row_);
  }

  void run_rectangle(int64_t first_row, int64_t rows, int64_t first_column, int64_t columns) {
    first_row_ = first_row;
    rows_ = rows;
    const Stage& stage = program_.stages.front();
    run_per_row(stage.per_row);
    locate(stage.per_element, true);
    for (int64_t done = 0; done < columns; done += schedule_.chunk) {
      run_piece(stage.per_element, 0, first_column + done,
                std::min(schedule_.chunk, columns - done));
    }
    run_per_row(program_.row_stores);
  }

  // Beyond the workspace: the table of operands, and a second with the origins of those that move.
  static int64_t table_bytes(const Pass& pass) {
    return std::ssize(pass.operands) * sizeof(Mover) * 2;
  }

  uint64_t* totals_of(const Totals& totals) const { return at<uint64_t>(scratch_ + totals.offset); }

  void run_per_row(const Pass& pass) {
    if (!pass.segments.empty()) {
      locate(pass, false);
      run_segments(pass.segments, first_row_, rows_);
    }
  }

  void run_per_element(const Stage& stage, int64_t part) {
    const Pass& pass = stage.per_element;
    if (pass.segments.empty()) {
      return;
    }
    start_totals(stage);
    locate(pass, schedule_.is_along());
    const int64_t begin = part == 0 ? 0 : schedule_.pieces() * part / schedule_.parts;
    const int64_t end = schedule_.pieces() * (part + 1) / schedule_.parts;
    if (schedule_.is_along()) {
      run_along(pass, begin, end);
    } else {
      run_across(pass, begin, end);
    }
  }

 private:
  // An operand whose address changes within the tile.
  struct Mover {
    const Operand* operand;
    Address* address;
    Address origin;
    int64_t row_stride;
  };

  Address base_of(const Access& access) const {
    switch (access.base) {
      case Access::Base::Buffer:
        return reinterpret_cast<Address>(buffers_[access.buffer]);
      case Access::Base::Scratch:
        return scratch_;
      case Access::Base::Constants:
        return reinterpret_cast<Address>(program_.workspace.constants.data());
      default:
        return 0;
    }
  }

  int64_t offset_in(const AxisRange& range, int64_t number, const Access& access) const {
    return offset_of(number, range.of(schedule_.sizes), range.of(access.strides));
  }

  // Points each operand at the first column of the tile's first row.
  void locate(const Pass& pass, bool is_along) {
    auto* movers = reinterpret_cast<Mover*>(addresses_ + pass.operands.size());
    size_t mover_count = 0;
    Address* address = addresses_;
    for (const Operand& operand : pass.operands) {
      const Access& access = operand.access;
      *address = base_of(access) + access.offset;
      if (!access.strides.empty()) {
        const bool has_rows = is_along && schedule_.rows.points > 1;
        const int64_t row_stride = has_rows ? access.strides[schedule_.rows.begin] : 0;
        if (access.base != Access::Base::Scratch) {
          *address += offset_in(schedule_.outer, outer_, access);
          *address += first_row_ * (is_along ? row_stride : operand.step);
        }
        movers[mover_count++] = {&operand, address, *address, row_stride};
      }
      ++address;
    }
    movers_ = {movers, mover_count};
  }

  void run_segments(const std::vector<Segment>& segments, int64_t start, int64_t count) const {
    for (const Segment& segment : segments) {
      segment.run(segment, addresses_, start, count);
    }
  }

  void start_totals(const Stage& stage) const {
    for (const Totals& totals : stage.totals) {
      std::fill_n(totals_of(totals), rows_, totals.start);
      if (totals.partials && size_of(totals.lane) == 4) {
        std::fill_n(at<uint32_t>(scratch_ + *totals.partials), rows_, totals.partial_start);
      } else if (totals.partials) {
        std::fill_n(at<uint64_t>(scratch_ + *totals.partials), rows_, totals.partial_start);
      }
    }
  }

  void move_to(int64_t line, int64_t column) const {
    for (const Mover& mover : movers_) {
      const Operand& operand = *mover.operand;
      *mover.address =
          mover.origin + offset_in(schedule_.lines, line, operand.access) + column * operand.step;
    }
  }

  // Applies each row's own index, and takes off that of the row before.
  void follow_row_indices(int64_t row) const {
    for (const Mover& mover : movers_) {
      const Access& access = mover.operand->access;
      if (access.row_index) {
        const int64_t* indices = at<int64_t>(scratch_ + *access.row_index);
        *mover.address += (indices[row] - (row == 0 ? 0 : indices[row - 1])) * access.index_stride;
      }
    }
  }

  void run_piece(const Pass& pass, int64_t line, int64_t column, int64_t count) const {
    const bool has_row_indices = std::ranges::any_of(
        movers_, [](const Mover& mover) { return mover.operand->access.row_index.has_value(); });
    move_to(line, column);
    for (int64_t row = 0; row < rows_; ++row) {
      if (has_row_indices) {
        follow_row_indices(row);
      }
      run_segments(pass.segments, column, count);
      for (const Mover& mover : movers_) {
        *mover.address += mover.row_stride;
      }
    }
  }

  void run_along(const Pass& pass, int64_t begin, int64_t end) const {
    const int64_t chunks = begin == 0 ? 1 : divide_up(schedule_.run.points, schedule_.chunk);
    int64_t line = begin / chunks;
    int64_t column = begin % chunks * schedule_.chunk;
    for (int64_t piece = begin; piece < end; ++piece) {
      const int64_t count = std::min(schedule_.chunk, schedule_.run.points - column);
      run_piece(pass, line, column, count);
      column += count;
      if (column == schedule_.run.points) {
        column = 0;
        ++line;
      }
    }
  }

  void run_across(const Pass& pass, int64_t begin, int64_t end) const {
    for (int64_t line = begin; line < end; ++line) {
      move_to(line, 0);
      run_segments(pass.segments, first_row_, rows_);
      if ((line + 1) % kTermsPerFold == 0 || line + 1 == end) {
        run_segments(pass.folds, first_row_, rows_);
      }
    }
  }

  const StagedProgram& program_;
  const Schedule& schedule_;
  Buffers buffers_;
  Address scratch_;
  Address* addresses_;
  std::span<const Mover> movers_;
  int64_t outer_ = 0;
  int64_t first_row_ = 0;
  int64_t rows_ = 0;
};

template <typename T>
void fold_totals(Op op, uint64_t* into, const uint64_t* from, int64_t count) {
  for (int64_t row = 0; row < count; ++row) {
    into[row] = std::bit_cast<uint64_t>(
        compute(op, std::bit_cast<T>(into[row]), std::bit_cast<T>(from[row])));
  }
}

StagedProgram staged(const Program& program) {
  Program canonical = with_canonical_axes(program);
  const Schedule schedule = choose_schedule(canonical);
  return compile_stages(canonical, schedule);
}

class FusedExecutable final : public HostExecutable {
 public:
  FusedExecutable(const Program& program, ThreadPool& threads)
      : program_(staged(program)), threads_(threads), tiles_(program_.schedule.tiles()) {
    const Schedule& schedule = program_.schedule;
    tile_cost_ = schedule.tile_rows * schedule.columns() * (std::ssize(program.steps) + 1) / 2;
    int64_t table_bytes = TileRunner::table_bytes(program_.row_stores);
    for (const Stage& stage : program_.stages) {
      table_bytes = std::max({table_bytes, TileRunner::table_bytes(stage.per_row),
                              TileRunner::table_bytes(stage.per_element)});
      const int64_t shared = schedule.parts == 1 ? 0 : tiles_ * schedule.parts * schedule.tile_rows;
      shared_totals_.emplace_back(stage.totals.size(), std::vector<uint64_t>(shared));
    }
    threads.reserve_scratch(program_.workspace.scratch_bytes + table_bytes);
  }

  void run(Buffers buffers) const override {
    if (program_.schedule.parts > 1) {
      for (size_t stage = 0; stage < program_.stages.size(); ++stage) {
        run_stage_in_parts(buffers, stage);
      }
      return;
    }
    threads_.for_each(tiles_, tile_cost_, [&](int64_t tile, std::byte* scratch) {
      TileRunner runner(program_, buffers, scratch, tile);
      for (const Stage& stage : program_.stages) {
        runner.run_per_row(stage.per_row);
        runner.run_per_element(stage, 0);
      }
      runner.run_per_row(program_.row_stores);
    });
  }

 private:
  uint64_t* shared(size_t stage, size_t totals, int64_t tile, int64_t part) const {
    const Schedule& schedule = program_.schedule;
    return &shared_totals_[stage][totals][(tile * schedule.parts + part) * schedule.tile_rows];
  }

  // Every part works out the per-row values for itself, from the totals that all parts share.
  void run_stage_in_parts(Buffers buffers, size_t current) const {
    const int64_t parts = program_.schedule.parts;
    const int64_t rows = program_.schedule.tile_rows;
    const std::vector<Stage>& stages = program_.stages;
    if (stages[current].per_element.segments.empty()) {
      threads_.for_each(tiles_, rows, [&](int64_t tile, std::byte* scratch) {
        TileRunner runner(program_, buffers, scratch, tile);
        catch_up(runner, current, tile);
        runner.run_per_row(program_.row_stores);
      });
      return;
    }
    threads_.for_each(tiles_ * parts, tile_cost_ / parts, [&](int64_t item, std::byte* scratch) {
      const int64_t tile = item / parts;
      const int64_t part = item % parts;
      TileRunner runner(program_, buffers, scratch, tile);
      catch_up(runner, current, tile);
      runner.run_per_element(stages[current], part);
      for (size_t index = 0; index < stages[current].totals.size(); ++index) {
        std::copy_n(runner.totals_of(stages[current].totals[index]), rows,
                    shared(current, index, tile, part));
      }
      if (current + 1 == stages.size() && part == 0) {
        runner.run_per_row(program_.row_stores);
      }
    });
    join_parts(current);
  }

  void catch_up(TileRunner& runner, size_t current, int64_t tile) const {
    for (size_t stage = 0; stage < current; ++stage) {
      const std::vector<Totals>& totals = program_.stages[stage].totals;
      runner.run_per_row(program_.stages[stage].per_row);
      for (size_t index = 0; index < totals.size(); ++index) {
        std::copy_n(shared(stage, index, tile, 0), program_.schedule.tile_rows,
                    runner.totals_of(totals[index]));
      }
    }
    runner.run_per_row(program_.stages[current].per_row);
  }

  // Folds the totals of all parts into those of the first.
  void join_parts(size_t stage) const {
    const std::vector<Totals>& totals = program_.stages[stage].totals;
    for (size_t index = 0; index < totals.size(); ++index) {
      const auto fold = is_float(totals[index].dtype) ? fold_totals<double> : fold_totals<int64_t>;
      for (int64_t tile = 0; tile < tiles_; ++tile) {
        for (int64_t part = 1; part < program_.schedule.parts; ++part) {
          fold(totals[index].op, shared(stage, index, tile, 0), shared(stage, index, tile, part),
               program_.schedule.tile_rows);
        }
      }
    }
  }

  StagedProgram program_;
  ThreadPool& threads_;
  int64_t tiles_;
  int64_t tile_cost_ = 0;
  // For each stage and each of its totals: [tile, part, row].
  mutable std::vector<std::vector<std::vector<uint64_t>>> shared_totals_;
};

}  // namespace

BlockProgram::BlockProgram(const Program& program)
    : program_(std::make_shared<StagedProgram>(compile_stages(program, block_schedule(program)))) {}

int64_t BlockProgram::scratch_bytes() const {
  const Stage& stage = program_->stages.front();
  return program_->workspace.scratch_bytes +
         std::max({TileRunner::table_bytes(stage.per_row),
                   TileRunner::table_bytes(stage.per_element),
                   TileRunner::table_bytes(program_->row_stores)});
}

void BlockProgram::run(Buffers buffers, int64_t first_row, int64_t rows, int64_t first_column,
                       int64_t columns, std::byte* scratch) const {
  TileRunner runner(*program_, buffers, scratch, 0);
  const int64_t most = program_->schedule.tile_rows;
  for (int64_t done = 0; done < rows && columns > 0; done += most) {
    runner.run_rectangle(first_row + done, std::min(most, rows - done), first_column, columns);
  }
}

std::unique_ptr<HostExecutable> prepare(const Program& program, ThreadPool& threads) {
  return std::make_unique<FusedExecutable>(program, threads);
}

}  // namespace graphrun::cpu
