// Runs a program one point at a time.
#include "kernels/device/device.h"
#include "kernels/ref/kernels.h"
#include "kernels/support/overloaded.h"

namespace graphrun::ref {
namespace {

class PointWalker {
 public:
  PointWalker(const Program& program, Buffers buffers)
      : program_(program),
        buffers_(buffers),
        point_(program.axes.size()),
        values_(program.steps.size()) {}

  void run() {
    do {
      for (size_t id = 0; id < program_.steps.size(); ++id) {
        if (const auto* reduce = std::get_if<step::Reduce>(&program_.steps[id].action)) {
          values_[id] = reduce_row(*reduce, program_.steps[id].dtype);
        }
      }
      store_row();
    } while (move_along(false));
  }

 private:
  // Moves along the axes of one kind, and leaves the others alone.
  bool move_along(bool reduced) {
    for (size_t axis = point_.size(); axis-- > 0;) {
      if (program_.axes[axis].is_reduced != reduced) {
        continue;
      }
      if (++point_[axis] < program_.axes[axis].size) {
        return true;
      }
      point_[axis] = 0;
    }
    return false;
  }

  Scalar reduce_row(const step::Reduce& reduce, DType dtype) {
    Scalar total = identity_of(reduce.op, dtype);
    do {
      evaluate_steps(reduce.operand + 1);
      total = combine(reduce.op, total, values_[reduce.operand], widened(dtype));
    } while (move_along(true));
    return cast(total, dtype);
  }

  void store_row() {
    do {
      evaluate_steps(program_.steps.size());
      for (const Store& store : program_.stores) {
        write_scalar(buffers_[store.buffer], store.layout.at(point_),
                     program_.steps[store.value].dtype, values_[store.value]);
      }
    } while (move_along(true));
  }

  void evaluate_steps(size_t count) {
    for (size_t id = 0; id < count; ++id) {
      values_[id] = value_of(id);
    }
  }

  Scalar value_of(size_t id) const {
    const DType dtype = program_.steps[id].dtype;
    return match(
        program_.steps[id].action,
        [&](const step::Load& load) {
          const int64_t index = load.index ? std::get<int64_t>(values_[*load.index]) : 0;
          const int64_t element = load.layout.at(point_) + index * load.index_stride;
          return read_scalar(buffers_[load.buffer], element, dtype);
        },
        [&](const step::Constant& constant) { return cast(constant.value, dtype); },
        [&](const step::Iota& iota) { return cast(iota.layout.at(point_), dtype); },
        [&](const step::Apply& apply) {
          std::array<Scalar, 3> operands;
          for (size_t i = 0; i < apply.operands.size(); ++i) {
            operands[i] = values_[apply.operands[i]];
          }
          return evaluate(apply.op, std::span(operands).first(apply.operands.size()), dtype);
        },
        [&](const step::CheckIndex& check) {
          const int64_t index = std::get<int64_t>(values_[check.index]);
          if (index < -check.size || index >= check.size) {
            throw IndexFault(index, check.size, check.tag);
          }
          return Scalar(index < 0 ? index + check.size : index);
        },
        [&](const step::Reduce&) { return values_[id]; });
  }

  const Program& program_;
  Buffers buffers_;
  Shape point_;
  std::vector<Scalar> values_;
};

}  // namespace

void run(const Program& program, Buffers buffers) {
  PointWalker(program, buffers).run();
}

}  // namespace graphrun::ref
