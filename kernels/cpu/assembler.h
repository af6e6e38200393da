// Turns operations on values into segments, keeping what it can in the accumulator.
#pragma once

#include <functional>
#include <vector>

#include "kernels/cpu/machine.h"
#include "kernels/cpu/pass.h"

namespace graphrun::cpu {

// A value is a run of lanes. Operations are recorded first, and laid out by finish(), when it is
// known which values are needed again.
class Assembler {
 public:
  using Value = int;

  // Vectorises along `axes` of the schedule, `longest` elements at a time at most.
  Assembler(const Schedule& schedule, const AxisRange& axes, int64_t longest, Workspace& workspace);

  Value constant(DType dtype, const Scalar& number);
  Value read(DType dtype, const Access& access);
  // The access's addresses themselves, as int32 or int64.
  Value addresses(DType dtype, const Access& access);
  // Values that were read from the buffer `overwritten` stay good.
  void write(Value value, DType dtype, const Access& access, std::optional<int> overwritten = {});

  // Has memory fetched while the operation before this one runs, if it is contiguous.
  void prefetch(DType dtype, const Access& access);

  // A step that needs nothing but the accumulator.
  Value apply(MachineStep step, Value value, DType lane);
  // The machine must have these steps. The result has lanes of type `lane`.
  Value binary(Op op, Value left, Value right, DType lane);
  Value select(Value condition, Value if_true, Value if_false);
  // Runs a loop over arrays, whose output has elements of `dtype` as they lie in memory.
  Value loop(Segment segment, const std::vector<Value>& inputs, DType dtype);

  void reduce_along(Op op, Value value, const Access& totals);
  void reduce_across(Op op, Value value, const Access& partials, const Access& totals);

  DType lane(Value value) const { return values_[value].lane; }
  Pass finish();

 private:
  static constexpr int kNone = -1;

  struct ValueState {
    DType lane;
    // Its copy in memory, if it has one: the operand, and the dtype that lies there.
    int home = kNone;
    DType stored = lane;
    Source source = Source::Memory;
    bool owns_home = false;  // a temporary, free again after the last use
    int uses = 0;
  };

  struct Operation {
    std::vector<Value> inputs;
    std::function<void()> lay_out;
  };

  Value add_value(ValueState state);
  void record(std::vector<Value> inputs, std::function<void()> lay_out);
  int add_operand(Access access, int64_t step = 0);
  int add_array(int64_t element_size);
  Segment staging(SegmentFunction function, const Access& access, int64_t element_size);
  Reach reach(const Access& access, DType dtype) const;

  void emit(MachineStep step, int first = 0, int second = 0);
  void end_code();
  void set_accumulator_aside();
  void bring_to_accumulator(Value value);
  void spill_accumulator();
  void make_operand(Value value, bool may_be_splat = true);
  void replace_accumulator(Value result);
  int take_temporary();
  void release(const std::vector<Value>& inputs);

  const Machine& machine_ = Machine::get();
  const Schedule& schedule_;
  AxisRange axes_;
  int64_t longest_;
  Workspace& workspace_;

  std::vector<ValueState> values_;
  std::vector<Operation> operations_;
  Pass pass_;
  std::vector<Segment> staged_out_;
  std::vector<int> free_temporaries_;

  std::vector<Instruction> code_;
  DType code_lane_ = DType::Float32;
  Value accumulator_ = kNone;
};

}  // namespace graphrun::cpu
