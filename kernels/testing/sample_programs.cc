// Random programs whose results are exact on every device, so that any step may follow any other.
#include "kernels/testing/sample_dice.h"
#include "kernels/testing/sample_kernels.h"

namespace graphrun {
namespace {

class ProgramMaker {
 public:
  explicit ProgramMaker(uint64_t seed) : dice_(seed) {
    sizes_ = dice_.shape(static_cast<int>(dice_.between(0, 4)), dice_.one_in(12) ? 150000 : 3000);
    const bool reduces = dice_.one_in(2);
    for (int64_t size : sizes_) {
      program_.axes.push_back({size, reduces && dice_.one_in(2)});
    }
    row_sizes_ = sizes_;
    for (size_t axis = 0; axis < sizes_.size(); ++axis) {
      row_sizes_[axis] = program_.axes[axis].is_reduced ? 1 : sizes_[axis];
    }
  }

  Sample make() {
    StepId last = leaf(dice_.dtype());
    for (int64_t count = dice_.between(0, 9); count > 0; --count) {
      last = grow(dice_.one_in(4) ? any_step() : last);
    }
    if (dice_.one_in(3)) {
      store_in_place(last);
    } else {
      store(last, dice_.view(sizes_));
    }
    for (int64_t count = dice_.between(0, 2); count > 0; --count) {
      store(any_step(), dice_.view(sizes_));
    }
    for (StepId reduction : reductions_) {
      if (dice_.one_in(2)) {
        store(reduction, dice_.view(row_sizes_));
      }
    }
    return {program_, buffers_};
  }

 private:
  StepId add(Step step) {
    program_.steps.push_back(std::move(step));
    return static_cast<StepId>(program_.steps.size()) - 1;
  }

  int add_buffer(DType dtype, int64_t count) {
    buffers_.push_back(dice_.tensor({dtype, {count}}));
    return static_cast<int>(buffers_.size()) - 1;
  }

  DType dtype_of(StepId id) const { return program_.steps[id].dtype; }
  StepId any_step() { return dice_.between(0, std::ssize(program_.steps) - 1); }

  StepId load(DType dtype, const Dice::View& view) {
    return add({dtype, step::Load{add_buffer(dtype, view.extent), view.layout}});
  }

  StepId as(DType dtype, StepId id) {
    return dtype_of(id) == dtype ? id : add({dtype, step::Apply{Op::Cast, {id}}});
  }

  StepId gather(DType dtype) {
    constexpr int64_t kRows = 10;  // above every number that the dice give
    const StepId index = as(DType::Int64, load(DType::Int32, dice_.broadcast_view(sizes_)));
    const StepId checked = add({DType::Int64, step::CheckIndex{index, kRows}});
    const Dice::View view = dice_.broadcast_view(sizes_);
    const int buffer = add_buffer(dtype, view.extent * kRows);
    return add({dtype, step::Load{buffer, view.layout, checked, view.extent}});
  }

  StepId leaf(DType dtype) {
    switch (dice_.between(0, 7)) {
      case 0:
        return add({dtype, step::Constant{dice_.number(dtype)}});
      case 1:
        return as(dtype, add({dice_.one_in(2) ? DType::Int32 : DType::Int64,
                              step::Iota{dice_.broadcast_view(sizes_).layout}}));
      case 2:
        return gather(dtype);
      default:
        return load(dtype, dice_.broadcast_view(sizes_));
    }
  }

  StepId other(DType dtype) { return dice_.one_in(2) ? leaf(dtype) : as(dtype, any_step()); }

  StepId reduce(StepId id) {
    const DType dtype = dtype_of(id);
    auto op = dice_.pick<Op>({Op::Add, Op::Add, Op::Mul, Op::Max, Op::Min});
    if (dtype == DType::Bool || (is_float(dtype) && op == Op::Mul)) {
      op = Op::Max;
    }
    // Small whole numbers keep a float sum exact.
    const StepId operand = is_float(dtype) && op == Op::Add ? as(dtype, as(DType::Int8, id)) : id;
    reductions_.push_back(add({dtype, step::Reduce{op, operand}}));
    return dice_.one_in(2) ? reductions_.back() : combine(id, reductions_.back());
  }

  StepId combine(StepId id, StepId second) {
    const DType dtype = dtype_of(id);
    const auto op = dice_.pick<Op>({Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Max, Op::Min, Op::Xor,
                                    Op::And, Op::Less, Op::LessEqual, Op::Equal, Op::NotEqual});
    if (!accepts(op, dtype)) {
      return add({dtype, step::Apply{Op::Max, {id, second}}});
    }
    if (op == Op::Div) {
      // A computed divisor could be a zero of either sign.
      second = load(dtype, dice_.broadcast_view(sizes_));
    } else if (dice_.one_in(2)) {
      std::swap(id, second);
    }
    return add({is_comparison(op) ? DType::Bool : dtype, step::Apply{op, {id, second}}});
  }

  StepId grow(StepId id) {
    const DType dtype = dtype_of(id);
    const int64_t choice = dice_.between(0, 9);
    if (choice == 0) {
      return as(dice_.dtype(), id);
    }
    if (choice == 1) {
      const auto op = dice_.pick<Op>({Op::Neg, Op::Abs, Op::Sqrt, Op::Floor, Op::Round});
      return accepts(op, dtype) ? add({dtype, step::Apply{op, {id}}}) : id;
    }
    if (choice == 2) {
      return add({dtype, step::Apply{Op::Select, {other(DType::Bool), id, other(dtype)}}});
    }
    return choice < 6 && row_sizes_ != sizes_ ? reduce(id) : combine(id, other(dtype));
  }

  void store(StepId id, const Dice::View& view) {
    program_.stores.push_back({add_buffer(dtype_of(id), view.extent), view.layout, id});
  }

  void store_in_place(StepId id) {
    const Dice::View view = dice_.view(sizes_);
    const StepId old = load(dtype_of(id), view);
    const int buffer = static_cast<int>(buffers_.size()) - 1;
    store(add({dtype_of(id), step::Apply{Op::Min, {old, id}}}), view);
    program_.stores.back().may_overwrite = buffer;
    // The old value is wanted after the new one is ready.
    store(combine(old, id), dice_.view(sizes_));
  }

  Dice dice_;
  Shape sizes_;
  Shape row_sizes_;
  Program program_;
  std::vector<Tensor> buffers_;
  std::vector<StepId> reductions_;
};

std::vector<Scalar> awkward_numbers(DType dtype) {
  std::vector<Scalar> numbers = {lowest(dtype), highest(dtype), cast(NAN, dtype)};
  for (double size :
       {0.0,    1.0,    2.0,    3.0,   0.5,   1.5,    2.5,     0.999,   7.0,        63.0,   88.5,
        100.0,  128.0,  255.0,  709.5, 745.0, 2049.0, 65504.0, 65520.0, 0x1p24 + 1, 0x1p31, 0x1p32,
        0x1p53, 0x1p63, 3.4e38, 1e300, 1e-4,  6e-8,   1e-20,   1e-40,   1e-310}) {
    numbers.push_back(cast(size, dtype));
    numbers.push_back(cast(-size, dtype));
  }
  return numbers;
}

// Sizes from 0.001 to 100,000, of both signs.
Scalar sweep_number(Dice& dice, DType dtype) {
  const double size = std::pow(10, static_cast<double>(dice.between(-3000, 5000)) / 1000);
  return cast(dice.one_in(2) ? size : -size, dtype);
}

}  // namespace

Sample random_program(uint64_t seed) {
  return ProgramMaker(seed).make();
}

Sample awkward_values(Op op, DType dtype, DType result) {
  constexpr int64_t kSweep = 3001;
  const std::vector<Scalar> numbers = awkward_numbers(dtype);
  const int64_t pairs = std::ssize(numbers) * (arity(op) == 1 ? 1 : std::ssize(numbers));
  const Shape shape = {pairs + kSweep};
  const Layout layout{0, {1}};
  Dice dice(0);

  Program program{{{shape[0], false}}};
  std::vector<Tensor> buffers;
  step::Apply apply{op};
  for (int operand = 0; operand < arity(op); ++operand) {
    Tensor values({op == Op::Select && operand == 0 ? DType::Bool : dtype, shape});
    for (int64_t index = 0; index < shape[0]; ++index) {
      const size_t choice = operand == 1 ? index / numbers.size() : index % numbers.size();
      values.set(index, index < pairs ? numbers[choice] : sweep_number(dice, dtype));
    }
    program.steps.push_back({values.dtype(), step::Load{operand, layout}});
    buffers.push_back(values);
    apply.operands.push_back(operand);
  }
  if (op != Op::Cast) {
    result = is_comparison(op) ? DType::Bool : dtype;
  }
  program.steps.push_back({result, apply});
  program.stores.push_back({arity(op), layout, arity(op)});
  buffers.push_back(Tensor::filled({result, shape}, false));
  return {program, buffers};
}

}  // namespace graphrun
