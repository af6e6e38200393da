// The accumulator machine. The current value is eight vectors, which stay in registers because
// each step passes them on to the next as arguments. A step combines them with memory or with
// one number (a splat); the last step moves on to the next block.
#pragma once

#include "kernels/cpu/segment.h"
#include "kernels/op.h"

namespace graphrun::cpu {

enum class Source : uint8_t { Memory, Splat };

// The steps for the best instruction set of this machine. Null means that there is no such step.
// Loads read whole blocks (see kReadSlack); only `store` and `reduce` mind the end of a run.
class Machine {
 public:
  static const Machine& get();

  virtual ~Machine() = default;

  // Runs Segment::code, which must end with `loop`.
  virtual SegmentFunction runner() const = 0;
  virtual MachineStep loop(DType lane) const = 0;

  virtual MachineStep load(DType stored) const = 0;
  virtual MachineStep splat(DType lane) const = 0;
  virtual MachineStep store(DType stored) const = 0;
  // Writes the whole block, into scratch memory.
  virtual MachineStep spill(DType lane) const = 0;

  // Asks for a block of memory to be brought into cache; `second` is the size of an element.
  virtual MachineStep prefetch(DType lane) const = 0;

  // Rounds or wraps lanes to a narrower dtype.
  virtual MachineStep narrow(DType dtype) const = 0;
  virtual MachineStep int32_to_float32() const = 0;
  virtual MachineStep unary(Op op, DType lane) const = 0;
  virtual MachineStep square(DType lane) const = 0;
  // A comparison gives 0 or 1, as integers of the lane's width.
  virtual MachineStep binary(Op op, DType lane, Source other, bool other_is_left) const = 0;
  // The current value is the condition.
  virtual MachineStep select(DType lane, Source if_true, Source if_false) const = 0;
  // Folds the run into the float64 or int64 at `second`, with `first` as scratch.
  virtual MachineStep reduce(Op op, DType lane) const = 0;
};

}  // namespace graphrun::cpu
