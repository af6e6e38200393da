// Turns accesses into the operands of a pass, and stages those that are strided.
#pragma once

#include "kernels/cpu/fused/pass.h"

namespace graphrun::cpu {

// Each function gives a place in the pass's table of operands.
class OperandTable {
 public:
  OperandTable(const Schedule& schedule, bool is_per_element, Workspace& workspace, Pass& pass);

  Reach reach(const Access& access, DType dtype) const;

  // `step` is the bytes from one element of a run to the next: 0 for a splat.
  int add(const Access& access, int64_t step = 0);
  // One lane.
  int add_constant(DType dtype, const Scalar& number);
  // Room for one run in scratch memory, or for one vector.
  int add_array(int64_t element_size);
  int add_vector();

  // A contiguous copy, which `function` fills before each piece or empties after it.
  int stage(SegmentFunction function, const Access& access, int64_t element_size,
            std::vector<Segment>& segments);

  // Has `function` copy each piece to its place in an array in scratch memory.
  int stage_into(SegmentFunction function, const Access& access, const Access& array,
                 int64_t element_size);

  // Something contiguous that covers the same memory as the access in each piece, if there is one.
  std::optional<int> add_footprint(const Access& access, DType dtype);

 private:
  Segment staging(SegmentFunction function, const Access& access);

  const Schedule& schedule_;
  Workspace& workspace_;
  Pass& pass_;
  // What the pass is vectorised along, and how much of that it takes at most.
  AxisRange axes_;
  int64_t longest_;
  int repeated_;
};

}  // namespace graphrun::cpu
