#include "kernels/cpu/fused/assembler.h"

#include <utility>

#include "kernels/cpu/fused/array_loops.h"

namespace graphrun::cpu {
namespace {

// The second instruction of a pair keeps its own step, which nothing jumps to.
void pair_steps(std::vector<Instruction>& code) {
  for (size_t index = 0; index + 1 < code.size(); ++index) {
    if (const MachineStep both = paired_step(code[index].step, code[index + 1].step)) {
      code[index++].step = both;
    }
  }
}

}  // namespace

using Value = Assembler::Value;

Assembler::Assembler(const Schedule& schedule, bool is_per_element, Workspace& workspace)
    : streams_(schedule.streams && is_per_element),
      table_(schedule, is_per_element, workspace, pass_) {}

Value Assembler::constant(DType dtype, const Scalar& number) {
  const int home = table_.add_constant(dtype, number);
  return add_value({.lane = lane_of(dtype), .home = home, .source = Source::Splat});
}

bool Assembler::is_direct(DType dtype, const Access& access) const {
  const Reach how = table_.reach(access, dtype);
  return how == Reach::Contiguous || (how == Reach::Constant && is_native(dtype));
}

Value Assembler::read(DType dtype, const Access& access) {
  ValueState value{.lane = lane_of(dtype), .stored = dtype};
  const int64_t size = size_of(dtype);
  if (!is_direct(dtype, access)) {
    value.home = table_.stage(stage_in_loop(size), access, size, pass_.stage_ins);
  } else if (table_.reach(access, dtype) == Reach::Contiguous) {
    value.home = table_.add(access, size);
  } else {
    value.home = table_.add(access);
    value.source = Source::Splat;
  }
  return add_value(value);
}

Value Assembler::read_into(DType lane, const Access& access, const Access& array) {
  const int64_t size = size_of(lane);
  const int home = table_.stage_into(stage_in_loop(size), access, array, size);
  return add_value({.lane = lane, .home = home, .stored = lane});
}

Value Assembler::addresses(DType dtype, const Access& access) {
  const int64_t size = size_of(dtype);
  const int home = table_.stage(address_loop(size), access, size, pass_.stage_ins);
  return add_value({.lane = dtype, .home = home});
}

void Assembler::write(Value value, DType dtype, const Access& access,
                      std::optional<int> overwritten) {
  const int64_t size = size_of(dtype);
  const bool is_staged = table_.reach(access, dtype) != Reach::Contiguous;
  const int target = is_staged ? table_.stage(stage_out_loop(size), access, size, pass_.stage_outs)
                               : table_.add(access, size);
  const bool is_scratch = is_staged || access.base == Access::Base::Scratch;
  if (!streamable_ && !is_scratch && machine_.stream(dtype) != nullptr) {
    streamable_ = {target, dtype, overwritten};
  }
  record({value}, [=, this] {
    for (Value other = 0; overwritten && other < std::ssize(values_); ++other) {
      if (values_[other].uses == 0 || values_[other].home == kNone) {
        continue;
      }
      const Operand& home = pass_.operands[values_[other].home];
      if (home.base == Access::Base::Buffer && home.buffer == overwritten) {
        bring_to_accumulator(other);
        spill_accumulator();
      }
    }
    bring_to_accumulator(value);
    emit(is_scratch && is_native(dtype) ? machine_.spill(dtype) : machine_.store(dtype), target);
    release({value});
  });
}

void Assembler::prefetch(DType dtype, Access access, int64_t ahead) {
  access.offset += ahead;
  const std::optional<int> operand = table_.add_footprint(access, dtype);
  record({}, [=, this] {
    if (operand && !code_.empty() && size_of(code_lane_) == size_of(lane_of(dtype))) {
      emit(machine_.prefetch(dtype), *operand);
    }
  });
}

Value Assembler::hold(Value value) {
  if (values_[value].home != kNone && is_native(values_[value].stored)) {
    return value;
  }
  const int home = table_.add_array(size_of(lane(value)));
  record({value}, [=, this] {
    bring_to_accumulator(value);
    emit(machine_.spill(lane(value)), home);
    release({value});
  });
  return add_value({.lane = lane(value), .home = home});
}

void Assembler::end_hoisting() {
  lay_out_operations();
  pass_.hoisted = std::exchange(pass_.body, {});
}

Value Assembler::apply(MachineStep step, Value value, DType lane) {
  const Value result = add_value({lane});
  record({value}, [=, this] {
    bring_to_accumulator(value);
    release({value});
    replace_accumulator(result);
    emit(step);
  });
  return result;
}

Value Assembler::binary(Op op, Value left, Value right, DType result_lane) {
  if (op == Op::Mul && left == right) {
    return apply(machine_.square(result_lane), left, result_lane);
  }
  const Value result = add_value({result_lane});
  record({left, right}, [=, this] {
    // Widening happens only on the way to the accumulator.
    const bool takes_right =
        accumulator_ != left && (accumulator_ == right || !is_native(values_[right].stored));
    const Value other = takes_right ? left : right;
    const Value current = takes_right ? right : left;
    make_operand(other);
    bring_to_accumulator(current);
    --values_[current].uses;
    replace_accumulator(result);
    emit(machine_.binary(op, lane(left), values_[other].source, takes_right), values_[other].home);
    ++values_[current].uses;
    release({left, right});
  });
  return result;
}

Value Assembler::select(Value condition, Value if_true, Value if_false) {
  const Value result = add_value({lane(if_true)});
  record({condition, if_true, if_false}, [=, this] {
    make_operand(if_true);
    make_operand(if_false);
    bring_to_accumulator(condition);
    release({condition});
    replace_accumulator(result);
    emit(machine_.select(lane(result), values_[if_true].source, values_[if_false].source),
         values_[if_true].home, values_[if_false].home);
    release({if_true, if_false});
  });
  return result;
}

Value Assembler::loop(Segment segment, const std::vector<Value>& inputs, DType dtype) {
  const Value result = add_value({.lane = lane_of(dtype), .stored = dtype});
  record(inputs, [=, this]() mutable {
    for (size_t input = 0; input < inputs.size(); ++input) {
      make_operand(inputs[input], false);
      segment.inputs[input] = values_[inputs[input]].home;
    }
    end_code();
    // Narrow elements are not shared out again: a spill over them would run ahead of their reader.
    values_[result].owns_home = is_native(dtype);
    values_[result].home = is_native(dtype) ? take_temporary() : table_.add_array(size_of(dtype));
    segment.output = values_[result].home;
    pass_.body.push_back(segment);
    release(inputs);
  });
  return result;
}

void Assembler::reduce_along(Op op, Value value, const Access& totals) {
  const int running = table_.add_vector();
  const int total = table_.add(totals);
  record({value}, [=, this] {
    bring_to_accumulator(value);
    emit(machine_.reduce(op, lane(value)), running, total);
    release({value});
  });
}

void Assembler::reduce_across(Op op, Value value, const Access& partials,
                              const std::optional<Access>& totals) {
  const DType type = lane(value);
  const int recent = table_.add(partials, size_of(type));
  record({value}, [=, this] {
    bring_to_accumulator(value);
    emit(machine_.accumulate(op, type), recent);
    release({value});
  });
  if (totals) {
    pass_.folds.push_back({.run = fold_loop(op, type),
                           .inputs = {recent, table_.add_constant(type, identity_of(op, type))},
                           .output = table_.add(*totals, sizeof(int64_t))});
  }
}

Pass Assembler::finish() {
  lay_out_operations();
  stream_first_store();
  for (Segment& segment : pass_.body) {
    pair_steps(segment.code);
  }
  return std::move(pass_);
}

void Assembler::lay_out_operations() {
  for (const Operation& operation : operations_) {
    for (Value input : operation.inputs) {
      ++values_[input].uses;
    }
  }
  for (const Operation& operation : operations_) {
    operation.lay_out();
  }
  operations_.clear();
  end_code();
}

// Only the last stage stores, and it does not reduce.
void Assembler::stream_first_store() {
  if (!streams_ || !streamable_ || pass_.body.size() != 1) {
    return;
  }
  const auto [target, dtype, may_overwrite] = *streamable_;
  Segment segment = pass_.body.front();
  for (Instruction& instruction : segment.code) {
    if (instruction.step == machine_.store(dtype) && instruction.first == target) {
      instruction.step = machine_.stream(dtype);
    }
  }
  segment.run = machine_.streaming_runner();
  segment.output = target;
  segment.index_scale = size_of(dtype);
  pair_steps(segment.code);
  pass_.streaming = {{std::move(segment)}, pass_.operands[target].buffer, may_overwrite};
}

Value Assembler::add_value(ValueState state) {
  values_.push_back(state);
  return static_cast<Value>(values_.size()) - 1;
}

void Assembler::record(std::vector<Value> inputs, std::function<void()> lay_out) {
  operations_.push_back({std::move(inputs), std::move(lay_out)});
}

void Assembler::emit(MachineStep step, int first, int second) {
  code_.push_back({step, first, second});
}

void Assembler::end_code() {
  if (code_.empty()) {
    return;
  }
  set_accumulator_aside();
  emit(machine_.loop(code_lane_), static_cast<int>(code_.size()), kEndOfCode);
  pass_.body.push_back({.run = machine_.runner(), .code = std::move(code_)});
  code_.clear();
}

void Assembler::set_accumulator_aside() {
  if (accumulator_ != kNone && values_[accumulator_].uses > 0 &&
      values_[accumulator_].home == kNone) {
    spill_accumulator();
  }
  accumulator_ = kNone;
}

void Assembler::replace_accumulator(Value result) {
  set_accumulator_aside();
  accumulator_ = result;
}

void Assembler::spill_accumulator() {
  ValueState& value = values_[accumulator_];
  value = {.lane = value.lane, .home = take_temporary(), .owns_home = true, .uses = value.uses};
  emit(machine_.spill(value.lane), value.home);
}

void Assembler::bring_to_accumulator(Value value) {
  if (accumulator_ == value) {
    return;
  }
  // A block holds half as many 64-bit lanes, so they need a loop of their own.
  if (size_of(lane(value)) != size_of(code_lane_)) {
    end_code();
    code_lane_ = lane(value);
  }
  replace_accumulator(value);
  const ValueState& state = values_[value];
  emit(state.source == Source::Splat ? machine_.splat(state.lane) : machine_.load(state.stored),
       state.home);
}

// Gives the value a home from which steps and loops can read it as it is.
void Assembler::make_operand(Value value, bool may_be_splat) {
  const ValueState& state = values_[value];
  if (state.home == kNone || !is_native(state.stored) ||
      (state.source == Source::Splat && !may_be_splat)) {
    bring_to_accumulator(value);
    spill_accumulator();
  }
}

int Assembler::take_temporary() {
  if (free_temporaries_.empty()) {
    return table_.add_array(sizeof(int64_t));
  }
  const int temporary = free_temporaries_.back();
  free_temporaries_.pop_back();
  return temporary;
}

void Assembler::release(const std::vector<Value>& inputs) {
  for (Value input : inputs) {
    if (--values_[input].uses == 0 && values_[input].owns_home) {
      free_temporaries_.push_back(values_[input].home);
    }
  }
}

}  // namespace graphrun::cpu
