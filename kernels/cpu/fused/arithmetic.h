// Each Op on each dtype, in terms of the machine's steps and the array loops.
#pragma once

#include "kernels/cpu/fused/assembler.h"

namespace graphrun::cpu {

Assembler::Value assemble_cast(Assembler& assembler, Assembler::Value value, DType from, DType to);

// Any op but Cast. `dtype` is that of the last operand.
Assembler::Value assemble_op(Assembler& assembler, Op op,
                             const std::vector<Assembler::Value>& operands, DType dtype);

}  // namespace graphrun::cpu
