#include "kernels/cpu/stages.h"

#include <algorithm>

#include "kernels/cpu/arithmetic.h"
#include "kernels/cpu/array_loops.h"
#include "kernels/tensor/overloaded.h"

namespace graphrun::cpu {
namespace {

using Value = Assembler::Value;

// Costly values are kept from stage to stage if a tile of them fits the second-level cache.
constexpr int64_t kMostKeptElements = 65536;
constexpr uint64_t kSignBit = uint64_t{1} << 63;

struct StepFacts {
  int stage = 0;        // the first in which it can be computed
  bool varies = false;  // along a row
  // The first and last stages whose per-element pass needs it.
  int first_use = INT32_MAX;
  int last_use = -1;
  // Where it is kept in scratch memory, once computed: per row, or per element if it varies.
  std::optional<Access> kept;
  std::optional<Totals> totals;
};

class StageCompiler {
 public:
  StageCompiler(const Program& program, const Schedule& schedule)
      : program_(program),
        result_{schedule},
        schedule_(result_.schedule),
        facts_(program_.steps.size()) {}

  StagedProgram compile() {
    find_stages();
    choose_what_to_keep();
    for (int stage = 0; stage <= last_stage_; ++stage) {
      Stage& compiled = result_.stages.emplace_back();
      compiled.per_row = build(stage, false, [&] { keep_row_values(); });
      compiled.per_element = build(stage, true, [&] { sweep_elements(compiled); });
    }
    result_.row_stores = build(last_stage_ + 1, false, [&] { write_stores(false); });
    return std::move(result_);
  }

 private:
  bool varies(const Layout& layout) const {
    for (int axis = schedule_.lines.begin; axis < schedule_.run.end; ++axis) {
      if (layout.strides[axis] != 0 && schedule_.sizes[axis] > 1) {
        return true;
      }
    }
    return false;
  }

  const step::Reduce* as_reduce(StepId id) const {
    return std::get_if<step::Reduce>(&program_.steps[id].action);
  }

  void find_stages() {
    for (StepId id = 0; id < std::ssize(facts_); ++id) {
      StepFacts& facts = facts_[id];
      facts.varies = match(
          program_.steps[id].action, [&](const step::Load& load) { return varies(load.layout); },
          [&](const step::Iota& iota) { return varies(iota.layout); },
          [](const auto&) { return false; });
      for (StepId operand : program_.steps[id].operands()) {
        facts.stage = std::max(facts.stage, facts_[operand].stage);
        facts.varies = facts.varies || facts_[operand].varies;
      }
      if (as_reduce(id) != nullptr) {
        facts = {.stage = facts.stage + 1};
      }
      last_stage_ = std::max(last_stage_, facts.stage);
    }
  }

  void mark_use(StepId id, int first, int last) {
    facts_[id].first_use = std::min(facts_[id].first_use, first);
    facts_[id].last_use = std::max(facts_[id].last_use, last);
  }

  // Whether a pass can use the step as it is, with nothing to compute.
  bool is_free(StepId id) const {
    const Step& step = program_.steps[id];
    const auto* load = std::get_if<step::Load>(&step.action);
    return std::holds_alternative<step::Constant>(step.action) ||
           (load != nullptr && !load->index && is_native(step.dtype) && schedule_.is_along());
  }

  bool is_costly_step(StepId id) const {
    const auto* apply = std::get_if<step::Apply>(&program_.steps[id].action);
    return apply != nullptr && is_costly(apply->op);
  }

  bool fits_in_cache() const {
    return schedule_.parts == 1 && schedule_.tile_rows * schedule_.columns() <= kMostKeptElements;
  }

  void choose_what_to_keep() {
    for (const Store& store : program_.stores) {
      if (varies(store.layout)) {
        mark_use(store.value, last_stage_, last_stage_);
      }
    }

    for (auto id = static_cast<StepId>(facts_.size()); id-- > 0;) {
      StepFacts& facts = facts_[id];
      const int64_t lane_size = size_of(lane_of(program_.steps[id].dtype));
      if (!facts.varies && facts.last_use >= 0 && !is_free(id)) {
        facts.kept = row_array(lane_size);
      } else if (facts.first_use < facts.last_use && fits_in_cache() && is_costly_step(id)) {
        facts.kept = element_array(lane_size);
        facts.last_use = facts.first_use;
      }
      for (StepId operand : program_.steps[id].operands()) {
        if (as_reduce(id) != nullptr) {
          mark_use(operand, facts.stage - 1, facts.stage - 1);
        } else if (facts.varies) {
          mark_use(operand, facts.first_use, facts.last_use);
        }
      }
    }
  }

  // Lays the range's axes out contiguously, `unit` bytes apart.
  void pack(Access& access, int begin, int end, int64_t unit) const {
    access.strides.resize(schedule_.sizes.size());
    for (int axis = end; axis-- > begin;) {
      access.strides[axis] = unit;
      unit *= schedule_.sizes[axis];
    }
  }

  Access row_array_at(int64_t offset, int64_t element_size) const {
    Access access{.offset = offset};
    pack(access, schedule_.rows.begin, schedule_.rows.end, element_size);
    return access;
  }

  Access row_array(int64_t element_size) {
    return row_array_at(result_.workspace.reserve(schedule_.tile_rows, element_size), element_size);
  }

  Access element_array(int64_t element_size) {
    const int64_t rows = schedule_.tile_rows;
    const int64_t offset = result_.workspace.reserve(rows * schedule_.columns(), element_size);
    const bool is_along = schedule_.is_along();
    Access access = row_array_at(offset, element_size * (is_along ? schedule_.columns() : 1));
    pack(access, schedule_.lines.begin, schedule_.run.end, element_size * (is_along ? 1 : rows));
    return access;
  }

  static Access in_buffer(int buffer, const Layout& layout, DType dtype) {
    Access access{Access::Base::Buffer, buffer, layout.offset * size_of(dtype), layout.strides};
    for (int64_t& stride : access.strides) {
      stride *= size_of(dtype);
    }
    return access;
  }

  template <typename Body>
  Pass build(int stage, bool is_per_element, Body body) {
    stage_ = stage;
    is_per_element_ = is_per_element;
    values_.assign(facts_.size(), std::nullopt);
    if (is_per_element && schedule_.is_along()) {
      assembler_.emplace(schedule_, schedule_.run, std::min(schedule_.chunk, schedule_.run.points),
                         result_.workspace);
    } else {
      assembler_.emplace(schedule_, schedule_.rows, schedule_.tile_rows, result_.workspace);
    }
    body();
    return assembler_->finish();
  }

  void keep_row_values() {
    for (StepId id = 0; id < std::ssize(facts_); ++id) {
      if (facts_[id].kept && !facts_[id].varies && facts_[id].stage == stage_) {
        value_of(id);
      }
    }
  }

  void sweep_elements(Stage& stage) {
    for (StepId id = 0; id < std::ssize(facts_); ++id) {
      if (as_reduce(id) != nullptr && facts_[id].stage == stage_ + 1) {
        facts_[id].totals = accumulate(*as_reduce(id), program_.steps[id].dtype);
        stage.totals.push_back(*facts_[id].totals);
      }
    }
    if (stage_ == last_stage_) {
      write_stores(true);
    }
    if (schedule_.is_along() && schedule_.rows.points > schedule_.tile_rows && fits_in_cache()) {
      prefetch_ahead();
    }
  }

  // Stages that work in cache would leave the memory idle, so they fetch what comes next: the
  // second stage the inputs of the next tile, and the last but one the results of this one.
  void prefetch_ahead() {
    for (StepId id = 0; stage_ == 1 && id < std::ssize(facts_); ++id) {
      const auto* load = std::get_if<step::Load>(&program_.steps[id].action);
      if (load != nullptr && !load->index && facts_[id].varies &&
          load->layout.strides[schedule_.rows.begin] != 0) {
        Access access = in_buffer(load->buffer, load->layout, program_.steps[id].dtype);
        access.offset += schedule_.tile_rows * access.strides[schedule_.rows.begin];
        assembler_->prefetch(program_.steps[id].dtype, access);
      }
    }
    for (const Store& store : program_.stores) {
      if (stage_ == last_stage_ - 1 && varies(store.layout)) {
        const DType dtype = program_.steps[store.value].dtype;
        assembler_->prefetch(dtype, in_buffer(store.buffer, store.layout, dtype));
      }
    }
  }

  void write_stores(bool those_that_vary) {
    for (const Store& store : program_.stores) {
      if (varies(store.layout) == those_that_vary) {
        const DType dtype = program_.steps[store.value].dtype;
        assembler_->write(value_of(store.value), dtype,
                          in_buffer(store.buffer, store.layout, dtype), store.may_overwrite);
      }
    }
  }

  // Flipping the top bit makes the signed order of lanes the order of uint64, and back.
  Value in_signed_order(Value value, Op op, DType dtype) {
    if (dtype != DType::UInt64 || (op != Op::Max && op != Op::Min)) {
      return value;
    }
    return assembler_->binary(Op::Xor, value, assembler_->constant(dtype, kSignBit), DType::Int64);
  }

  Totals accumulate(const step::Reduce& reduce, DType dtype) {
    const Value term = in_signed_order(value_of(reduce.operand), reduce.op, dtype);
    const Access sums = row_array(sizeof(int64_t));
    Totals totals{reduce.op, is_float(dtype) ? DType::Float64 : DType::Int64, sums.offset,
                  lane_of(dtype)};
    write_scalar(&totals.start, 0, totals.dtype, identity_of(reduce.op, totals.dtype));
    if (schedule_.is_along()) {
      assembler_->reduce_along(reduce.op, term, sums);
      return totals;
    }
    const Access partials = row_array(size_of(totals.lane));
    assembler_->reduce_across(reduce.op, term, partials, sums);
    totals.partials = partials.offset;
    write_scalar(&totals.partial_start, 0, totals.lane, identity_of(reduce.op, totals.lane));
    return totals;
  }

  Value value_of(StepId id) {
    if (values_[id]) {
      return *values_[id];
    }
    const StepFacts& facts = facts_[id];
    const DType lane = lane_of(program_.steps[id].dtype);
    const bool is_new =
        facts.varies ? facts.first_use == stage_ : facts.stage == stage_ && !is_per_element_;
    if (facts.kept && !is_new) {
      values_[id] = assembler_->read(lane, *facts.kept);
      return *values_[id];
    }
    values_[id] = compute_step(id);
    if (facts.kept) {
      assembler_->write(*values_[id], lane, *facts.kept);
    }
    return *values_[id];
  }

  Value compute_step(StepId id) {
    Assembler& assembler = *assembler_;
    const DType dtype = program_.steps[id].dtype;
    return match(
        program_.steps[id].action, [&](const step::Load& load) { return load_value(load, dtype); },
        [&](const step::Constant& constant) { return assembler.constant(dtype, constant.value); },
        [&](const step::Iota& iota) {
          const Layout& layout = iota.layout;
          return assembler.addresses(dtype,
                                     {Access::Base::Numbers, 0, layout.offset, layout.strides});
        },
        [&](const step::Apply& apply) { return apply_value(apply, dtype); },
        [&](const step::CheckIndex& check) {
          const Segment loop{
              .run = check_index_loop(), .index_scale = check.size, .tag = check.tag};
          return assembler.loop(loop, {value_of(check.index)}, dtype);
        },
        [&](const step::Reduce& reduce) {
          const Totals& totals = *facts_[id].totals;
          const Value total =
              assembler.read(totals.dtype, row_array_at(totals.offset, sizeof(int64_t)));
          return in_signed_order(assemble_cast(assembler, total, totals.dtype, dtype), reduce.op,
                                 dtype);
        });
  }

  Value apply_value(const step::Apply& apply, DType dtype) {
    std::vector<Value> operands;
    operands.reserve(apply.operands.size());
    for (StepId operand : apply.operands) {
      operands.push_back(value_of(operand));
    }
    const DType operand_dtype = program_.steps[apply.operands.back()].dtype;
    return apply.op == Op::Cast ? assemble_cast(*assembler_, operands[0], operand_dtype, dtype)
                                : assemble_op(*assembler_, apply.op, operands, operand_dtype);
  }

  Value load_value(const step::Load& load, DType dtype) {
    Access access = in_buffer(load.buffer, load.layout, dtype);
    if (!load.index) {
      return assembler_->read(dtype, access);
    }
    const int64_t stride = load.index_stride * size_of(dtype);
    const StepFacts& index = facts_[*load.index];
    if (is_per_element_ && schedule_.is_along() && index.kept && !index.varies) {
      access.row_index = index.kept->offset;
      access.index_stride = stride;
      return assembler_->read(dtype, access);
    }
    const Value origins = assembler_->addresses(DType::Int64, access);
    return assembler_->loop({.run = gather_loop(size_of(dtype)), .index_scale = stride},
                            {origins, value_of(*load.index)}, dtype);
  }

  const Program& program_;
  StagedProgram result_;
  const Schedule& schedule_;
  std::vector<StepFacts> facts_;
  int last_stage_ = 0;

  // The pass being built.
  int stage_ = 0;
  bool is_per_element_ = false;
  std::optional<Assembler> assembler_;
  std::vector<std::optional<Value>> values_;
};

}  // namespace

StagedProgram compile_stages(const Program& program, const Schedule& schedule) {
  return StageCompiler(program, schedule).compile();
}

}  // namespace graphrun::cpu
