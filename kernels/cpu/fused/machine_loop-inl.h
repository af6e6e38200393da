// How the steps of the accumulator machine follow each other. Compiled once for each target.
#if defined(GRAPHRUN_MACHINE_LOOP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAPHRUN_MACHINE_LOOP_INL_H
#undef GRAPHRUN_MACHINE_LOOP_INL_H
#else
#define GRAPHRUN_MACHINE_LOOP_INL_H
#endif

#include <algorithm>

#include "kernels/cpu/base/vector_ops-inl.h"
#include "kernels/cpu/fused/segment.h"

#ifndef FOR_EACH_VECTOR
// Unrolled, so that the block lives in registers.
#define FOR_EACH_VECTOR _Pragma("GCC unroll 8") for (int64_t v = 0; v < kVectors; ++v)
#endif

HWY_BEFORE_NAMESPACE();
namespace graphrun::cpu::HWY_NAMESPACE {

inline constexpr int64_t kVectors = 8;

template <typename T>
inline constexpr int64_t kBlockLanes = kVectors* kLanes<T>;

template <typename T>
using Block = std::array<Vector<T>, kVectors>;

// Where a step stands: the block starts at element `index` of a run of `count`.
struct Cursor {
  const Instruction* instruction;
  Address* operands;
  int64_t index;
  int64_t count;
  Piece* piece;  // its repeats count down

  int64_t remaining() const { return count - index; }

  template <typename T>
  T* first() const {
    return at<T>(operands[instruction->first]);
  }
  template <typename T>
  T* second() const {
    return at<T>(operands[instruction->second]);
  }
};

// All steps have this signature, whatever their lanes hold, so that each call is a jump.
using Step = void (*)(const Instruction*, Address*, int64_t, int64_t, Piece*, Floats, Floats,
                      Floats, Floats, Floats, Floats, Floats, Floats);

// A vector is a structure, and g++ leaves an array of those on the stack if they are merely copied.
// This copies the register inside instead.
HWY_INLINE Floats unwrapped(Floats vector) {
  return hn::BitCast(Tag<float>(), hn::BitCast(Tag<int32_t>(), vector));
}

template <typename... Vectors>
HWY_INLINE void fill(Block<float>& block, Vectors... vectors) {
  size_t next = 0;
  ((block[next++] = unwrapped(vectors)), ...);
}

HWY_INLINE void jump(Step step, const Cursor& to, const Block<float>& b) {
  step(to.instruction, to.operands, to.index, to.count, to.piece, unwrapped(b[0]), unwrapped(b[1]),
       unwrapped(b[2]), unwrapped(b[3]), unwrapped(b[4]), unwrapped(b[5]), unwrapped(b[6]),
       unwrapped(b[7]));
}

HWY_INLINE void jump(const Cursor& to, const Block<float>& block) {
  jump(reinterpret_cast<Step>(to.instruction->step), to, block);
}

template <typename To, typename From>
HWY_INLINE void reinterpret(const Block<From>& from, Block<To>& to) {
  FOR_EACH_VECTOR {
    to[v] = hn::BitCast(Tag<To>(), hn::BitCast(Tag<uint8_t>(), from[v]));
  }
}

HWY_INLINE void advance(Address* operands, std::span<const int64_t> advances) {
  const Tag<int64_t> tag;
  for (size_t index = 0; index < advances.size(); index += kLanes<int64_t>) {
    auto* addresses = reinterpret_cast<int64_t*>(operands + index);
    hn::StoreU(hn::LoadU(tag, addresses) + hn::LoadU(tag, &advances[index]), tag, addresses);
  }
}

// At the last instruction, whose `first` is the number of those before it.
template <typename Lane>
HWY_INLINE void loop_back(Cursor cursor, const Block<float>& block) {
  cursor.index += kBlockLanes<Lane>;
  if (cursor.index >= cursor.count) {
    if (--cursor.piece->repeats == 0) {
      return;
    }
    advance(cursor.operands, cursor.piece->advances);
    cursor.index = 0;
  }
  cursor.instruction -= cursor.instruction->first;
  jump(cursor, block);
}

template <typename Lane>
void next_block(const Instruction* instruction, Address* operands, int64_t index, int64_t count,
                Piece* piece, Floats v0, Floats v1, Floats v2, Floats v3, Floats v4, Floats v5,
                Floats v6, Floats v7) {
  Block<float> block;
  fill(block, v0, v1, v2, v3, v4, v5, v6, v7);
  loop_back<Lane>({instruction, operands, index, count, piece}, block);
}

// An Action has a Lane type and apply(cursor, block). It may also have a slower apply_to_tail,
// for a block that the run does not fill, and kIsOftenLast, to save the jump to next_block.
template <typename Action>
concept MindsTail = requires {
  &Action::apply_to_tail;
};

template <typename Action, bool kIsTail>
HWY_INLINE void act(Cursor& cursor, Block<float>& floats) {
  using Lane = typename Action::Lane;
  Block<Lane> block;
  reinterpret<Lane, float>(floats, block);
  if constexpr (kIsTail && MindsTail<Action>) {
    Action::apply_to_tail(cursor, block);
  } else {
    Action::apply(cursor, block);
  }
  reinterpret<float, Lane>(block, floats);
  ++cursor.instruction;
}

template <typename Action>
HWY_INLINE void go_on(const Cursor& cursor, const Block<float>& block) {
  if constexpr (requires { Action::kIsOftenLast; }) {
    if (cursor.instruction->second == kEndOfCode) {
      loop_back<typename Action::Lane>(cursor, block);
      return;
    }
  }
  jump(cursor, block);
}

template <typename Action, bool kIsTail>
HWY_NOINLINE void perform(const Instruction* instruction, Address* operands, int64_t index,
                          int64_t count, Piece* piece, Floats v0, Floats v1, Floats v2, Floats v3,
                          Floats v4, Floats v5, Floats v6, Floats v7);

template <typename Action, bool kIsTail = false>
HWY_INLINE void act_and_go_on(Cursor cursor, Block<float>& block) {
  if constexpr (!kIsTail && MindsTail<Action>) {
    if (HWY_UNLIKELY(cursor.remaining() < kBlockLanes<typename Action::Lane>)) {
      jump(perform<Action, true>, cursor, block);
      return;
    }
  }
  act<Action, kIsTail>(cursor, block);
  go_on<Action>(cursor, block);
}

template <typename Action, bool kIsTail>
HWY_NOINLINE void perform(const Instruction* instruction, Address* operands, int64_t index,
                          int64_t count, Piece* piece, Floats v0, Floats v1, Floats v2, Floats v3,
                          Floats v4, Floats v5, Floats v6, Floats v7) {
  Block<float> block;
  fill(block, v0, v1, v2, v3, v4, v5, v6, v7);
  act_and_go_on<Action, kIsTail>({instruction, operands, index, count, piece}, block);
}

template <typename Action>
MachineStep step_for() {
  return reinterpret_cast<MachineStep>(&perform<Action, false>);
}

HWY_INLINE void start_code(const Segment& segment, Address* operands, int64_t index, Piece piece) {
  const Floats zero = floats(0);
  const Instruction* first = segment.code.data();
  reinterpret_cast<Step>(first->step)(first, operands, index, piece.count, &piece, zero, zero, zero,
                                      zero, zero, zero, zero, zero);
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  _mm256_zeroupper();  // compilers leave this out where vectors are passed
#endif
}

inline void run_code(const Segment& segment, Address* operands, const Piece& piece) {
  start_code(segment, operands, 0, piece);
}

// Cuts each run where the operand `output`, with elements of `index_scale` bytes, reaches a line.
inline void run_code_aligned(const Segment& segment, Address* operands, const Piece& piece) {
  if ((operands[segment.output] | piece.advances[segment.output]) % kCacheLine == 0) {
    start_code(segment, operands, 0, piece);
    return;
  }
  for (int64_t repeat = 0; repeat < piece.repeats; ++repeat) {
    if (repeat > 0) {
      advance(operands, piece.advances);
    }
    const int64_t head = (-operands[segment.output] & (kCacheLine - 1)) / segment.index_scale;
    if (head > 0) {
      start_code(segment, operands, 0, {.count = std::min(head, piece.count)});
    }
    if (head < piece.count) {
      start_code(segment, operands, head, {.count = piece.count});
    }
  }
}

}  // namespace graphrun::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
