// Turns operations on values into segments, keeping what it can in the accumulator.
#pragma once

#include <functional>
#include <vector>

#include "kernels/cpu/fused/machine.h"
#include "kernels/cpu/fused/operand_table.h"

namespace graphrun::cpu {

// A value is a run of lanes. Operations are recorded first, and laid out by finish(), when it is
// known which values are needed again.
class Assembler {
 public:
  using Value = int;

  // A pass over elements works on the schedule's pieces; any other on the rows of a tile.
  Assembler(const Schedule& schedule, bool is_per_element, Workspace& workspace);

  Value constant(DType dtype, const Scalar& number);
  Value read(DType dtype, const Access& access);
  // Reads lanes that are not direct by way of an array, which has room as staging needs it.
  Value read_into(DType lane, const Access& access, const Access& array);
  // The access's addresses themselves, as int32 or int64.
  Value addresses(DType dtype, const Access& access);
  // Whether read() can use the access where it lies, without staging.
  bool is_direct(DType dtype, const Access& access) const;
  // Values that were read from the buffer `overwritten` stay good.
  void write(Value value, DType dtype, const Access& access, std::optional<int> overwritten = {});

  // Has the memory `ahead` bytes on fetched while the operation before this one runs.
  void prefetch(DType dtype, Access access, int64_t ahead);

  // What is recorded before end_hoisting() runs once for all repeats of a piece. Of its values,
  // only those that hold() gives may be used afterwards.
  Value hold(Value value);
  void end_hoisting();

  // A step that needs nothing but the accumulator.
  Value apply(MachineStep step, Value value, DType lane);
  // The machine must have these steps. The result has lanes of type `lane`.
  Value binary(Op op, Value left, Value right, DType lane);
  Value select(Value condition, Value if_true, Value if_false);
  // Runs a loop over arrays, whose output has elements of `dtype` as they lie in memory.
  Value loop(Segment segment, const std::vector<Value>& inputs, DType dtype);

  void reduce_along(Op op, Value value, const Access& totals);
  // With `totals`, the partials are moved there now and then.
  void reduce_across(Op op, Value value, const Access& partials,
                     const std::optional<Access>& totals);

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

  // A store that could bypass the caches.
  struct Streamable {
    int operand;
    DType dtype;
    std::optional<int> may_overwrite;
  };

  Value add_value(ValueState state);
  void record(std::vector<Value> inputs, std::function<void()> lay_out);
  void lay_out_operations();
  void stream_first_store();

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
  bool streams_;
  Pass pass_;
  OperandTable table_;

  std::vector<ValueState> values_;
  std::vector<Operation> operations_;
  std::optional<Streamable> streamable_;
  std::vector<int> free_temporaries_;

  std::vector<Instruction> code_;
  DType code_lane_ = DType::Float32;
  Value accumulator_ = kNone;
};

}  // namespace graphrun::cpu
