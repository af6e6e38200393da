#include "kernels/cpu/assembler.h"

#include "kernels/cpu/array_loops.h"

namespace graphrun::cpu {

using Value = Assembler::Value;

Assembler::Assembler(const Schedule& schedule, const AxisRange& axes, int64_t longest,
                     Workspace& workspace)
    : schedule_(schedule), axes_(axes), longest_(longest), workspace_(workspace) {}

Value Assembler::constant(DType dtype, const Scalar& number) {
  const auto offset = static_cast<int64_t>(workspace_.constants.size() * sizeof(uint64_t));
  write_scalar(&workspace_.constants.emplace_back(), 0, lane_of(dtype), cast(number, dtype));
  const int home = add_operand({.base = Access::Base::Constants, .offset = offset});
  return add_value({.lane = lane_of(dtype), .home = home, .source = Source::Splat});
}

Value Assembler::read(DType dtype, const Access& access) {
  ValueState value{.lane = lane_of(dtype), .stored = dtype};
  const Reach how = reach(access, dtype);
  if (how == Reach::Contiguous) {
    value.home = add_operand(access, size_of(dtype));
  } else if (how == Reach::Constant && is_native(dtype)) {
    value.home = add_operand(access);
    value.source = Source::Splat;
  } else {
    pass_.segments.push_back(staging(stage_in_loop(size_of(dtype)), access, size_of(dtype)));
    value.home = pass_.segments.back().output;
  }
  return add_value(value);
}

Value Assembler::addresses(DType dtype, const Access& access) {
  pass_.segments.push_back(staging(address_loop(size_of(dtype)), access, size_of(dtype)));
  return add_value({.lane = dtype, .home = pass_.segments.back().output});
}

void Assembler::write(Value value, DType dtype, const Access& access,
                      std::optional<int> overwritten) {
  int target = kNone;
  if (reach(access, dtype) == Reach::Contiguous) {
    target = add_operand(access, size_of(dtype));
  } else {
    staged_out_.push_back(staging(stage_out_loop(size_of(dtype)), access, size_of(dtype)));
    target = staged_out_.back().output;
  }
  record({value}, [=, this] {
    for (Value other = 0; overwritten && other < std::ssize(values_); ++other) {
      if (values_[other].uses == 0 || values_[other].home == kNone) {
        continue;
      }
      const Access& home = pass_.operands[values_[other].home].access;
      if (home.base == Access::Base::Buffer && home.buffer == overwritten) {
        bring_to_accumulator(other);
        spill_accumulator();
      }
    }
    bring_to_accumulator(value);
    emit(machine_.store(dtype), target);
    release({value});
  });
}

void Assembler::prefetch(DType dtype, const Access& access) {
  if (reach(access, dtype) != Reach::Contiguous) {
    return;
  }
  const int operand = add_operand(access, size_of(dtype));
  record({}, [=, this] {
    if (!code_.empty()) {
      emit(machine_.prefetch(code_lane_), operand, static_cast<int>(size_of(dtype)));
    }
  });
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
    values_[result].home = is_native(dtype) ? take_temporary() : add_array(size_of(dtype));
    segment.output = values_[result].home;
    pass_.segments.push_back(segment);
    release(inputs);
  });
  return result;
}

void Assembler::reduce_along(Op op, Value value, const Access& totals) {
  const int running = add_operand({.offset = workspace_.reserve(1, 1)});
  const int total = add_operand(totals);
  record({value}, [=, this] {
    bring_to_accumulator(value);
    emit(machine_.reduce(op, lane(value)), running, total);
    release({value});
  });
}

void Assembler::reduce_across(Op op, Value value, const Access& partials, const Access& totals) {
  const DType type = lane(value);
  const Value before = read(type, partials);
  const Value after = binary(op, value, before, type);
  record({after}, [=, this] {
    emit(machine_.spill(type), values_[before].home);
    release({after});
  });
  const Value identity = constant(type, identity_of(op, type));
  pass_.folds.push_back({.run = fold_loop(op, type),
                         .inputs = {values_[before].home, values_[identity].home},
                         .output = add_operand(totals, sizeof(int64_t))});
}

Pass Assembler::finish() {
  for (const Operation& operation : operations_) {
    for (Value input : operation.inputs) {
      ++values_[input].uses;
    }
  }
  for (const Operation& operation : operations_) {
    operation.lay_out();
  }
  end_code();
  pass_.segments.insert(pass_.segments.end(), staged_out_.begin(), staged_out_.end());
  return std::move(pass_);
}

Value Assembler::add_value(ValueState state) {
  values_.push_back(state);
  return static_cast<Value>(values_.size()) - 1;
}

void Assembler::record(std::vector<Value> inputs, std::function<void()> lay_out) {
  operations_.push_back({std::move(inputs), std::move(lay_out)});
}

int Assembler::add_operand(Access access, int64_t step) {
  pass_.operands.push_back({std::move(access), step});
  return static_cast<int>(pass_.operands.size()) - 1;
}

int Assembler::add_array(int64_t element_size) {
  return add_operand({.offset = workspace_.reserve(longest_, element_size)});
}

Segment Assembler::staging(SegmentFunction function, const Access& access, int64_t element_size) {
  Segment segment{.run = function, .inputs = {add_operand(access)}, .sizes = {1}, .strides = {0}};
  segment.output = add_array(element_size);
  if (axes_.end > axes_.begin) {
    segment.sizes.assign(axes_.of(schedule_.sizes).begin(), axes_.of(schedule_.sizes).end());
    segment.strides.assign(axes_.of(access.strides).begin(), axes_.of(access.strides).end());
  }
  return segment;
}

Reach Assembler::reach(const Access& access, DType dtype) const {
  return reach_along(schedule_.sizes, axes_, access.strides, size_of(dtype));
}

void Assembler::emit(MachineStep step, int first, int second) {
  code_.push_back({step, first, second});
}

void Assembler::end_code() {
  if (code_.empty()) {
    return;
  }
  set_accumulator_aside();
  emit(machine_.loop(code_lane_), static_cast<int>(code_.size()));
  pass_.segments.push_back({.run = machine_.runner(), .code = std::move(code_)});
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
    return add_array(sizeof(int64_t));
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
