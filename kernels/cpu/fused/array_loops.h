// Loops for what the machine has no step for. They read `inputs` and write `output`, as lanes.
#pragma once

#include "kernels/cpu/fused/segment.h"
#include "kernels/device/op.h"

namespace graphrun::cpu {

// Vectorised mathematics, or null if there is none for this operation and lane.
SegmentFunction vector_math_loop(Op op, DType lane);

// One element at a time: 64-bit division and powers, float64 Erf, and the order of uint64.
SegmentFunction scalar_loop(Op op, DType dtype);

// From the lanes of one dtype to those of another, by the rule of Cast.
SegmentFunction cast_loop(DType from, DType to);

// Folds inputs[0] into the float64 or int64 totals, and refills it with the number at inputs[1].
SegmentFunction fold_loop(Op op, DType lane);

// Checks against `index_scale`, and throws IndexFault with `tag`.
SegmentFunction check_index_loop();

// Reads raw elements at inputs[0] (addresses) + inputs[1] (indices) * index_scale.
SegmentFunction gather_loop(int64_t element_size);

// Between all repeats of a strided operand, inputs[0], and contiguous runs at `output`, in scratch
// memory. That needs room for one more vector in each run, and for a multiple of four runs.
SegmentFunction stage_in_loop(int64_t element_size);
SegmentFunction stage_out_loop(int64_t element_size);
// Writes the addresses that stage_in_loop would read, as int32 or int64.
SegmentFunction address_loop(int64_t element_size);

}  // namespace graphrun::cpu
