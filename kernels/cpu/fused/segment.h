// The unit of CPU work: one loop over a run of elements that fits in the first-level cache.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/cpu/base/dispatch.h"
#include "kernels/tensor/shape.h"

namespace graphrun::cpu {

// A number rather than a pointer, because an iota is an "address" with no memory behind it.
using Address = intptr_t;

template <typename T>
T* at(Address address) {
  return reinterpret_cast<T*>(address);
}

// The most lanes that the machine handles at once, on any target.
inline constexpr int64_t kLargestBlock = 128;

// One step of the accumulator machine. Its real signature depends on the target.
using MachineStep = void (*)();

// `first` and `second` are places in the table of operand addresses.
struct Instruction {
  MachineStep step = nullptr;
  int32_t first = 0;
  int32_t second = 0;
};

// The `second` of the last instruction.
inline constexpr int32_t kEndOfCode = -1;

inline constexpr int64_t kCacheLine = 64;

// A table of operands has a multiple of this many, so that vectors can move it on.
inline constexpr int64_t kOperandGroup = 8;

// A run of `count` elements, from position `start` of the vectorised axes, `repeats` times.
struct Piece {
  int64_t start = 0;
  int64_t count = 1;
  int64_t repeats = 1;
  // The bytes that each operand moves on by, from one repeat to the next.
  std::span<const int64_t> advances;
};

struct Segment;

// Machine code and staging loops do all the repeats of a piece; other loops are given one.
using SegmentFunction = void (*)(const Segment& segment, Address* operands, const Piece& piece);

// Either a piece of machine code or a loop over arrays; each function uses the fields it needs.
struct Segment {
  SegmentFunction run = nullptr;
  std::vector<Instruction> code;
  std::array<int, 2> inputs{};
  int output = 0;
  // For staging: the vectorised axes, and the strides along them in bytes.
  Shape sizes;
  Shape strides;
  // The bytes between repeats, in the operand and in scratch memory. Both 0 if all are the same.
  int64_t repeat_stride = 0;
  int64_t pitch = 0;
  // The size that an index is checked against, or the stride that it is multiplied by.
  int64_t index_scale = 0;
  int tag = 0;
};

}  // namespace graphrun::cpu
