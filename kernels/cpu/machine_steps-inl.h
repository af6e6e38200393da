// The steps of the accumulator machine. Compiled once for each target.
#if defined(GRAPHRUN_MACHINE_STEPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAPHRUN_MACHINE_STEPS_INL_H
#undef GRAPHRUN_MACHINE_STEPS_INL_H
#else
#define GRAPHRUN_MACHINE_STEPS_INL_H
#endif

#include <algorithm>
#include <cstring>

#include "kernels/cpu/machine.h"
#include "kernels/cpu/narrow_types-inl.h"
#include "kernels/op_math.h"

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
  const Address* operands;
  int64_t index;
  int64_t count;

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
using Step = void (*)(const Instruction*, const Address*, int64_t, int64_t, Floats, Floats, Floats,
                      Floats, Floats, Floats, Floats, Floats);

HWY_INLINE void jump(const Cursor& to, const Block<float>& b) {
  reinterpret_cast<Step>(to.instruction->step)(to.instruction, to.operands, to.index, to.count,
                                               b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7]);
}

template <typename To, typename V>
HWY_INLINE Block<To> reinterpreted(const std::array<V, kVectors>& block) {
  Block<To> result;
  FOR_EACH_VECTOR {
    result[v] = hn::BitCast(Tag<To>(), block[v]);
  }
  return result;
}

// An Action has a Lane type and apply(cursor, block). It may also have a slower apply_to_tail,
// for a block that the run does not fill.
template <typename Action, bool kIsTail = false>
HWY_NOINLINE void perform(const Instruction* instruction, const Address* operands, int64_t index,
                          int64_t count, Floats v0, Floats v1, Floats v2, Floats v3, Floats v4,
                          Floats v5, Floats v6, Floats v7) {
  using Lane = typename Action::Lane;
  const Cursor cursor{instruction, operands, index, count};
  Block<Lane> block = reinterpreted<Lane>(Block<float>{v0, v1, v2, v3, v4, v5, v6, v7});
  if constexpr (kIsTail) {
    Action::apply_to_tail(cursor, block);
  } else {
    if constexpr (requires { &Action::apply_to_tail; }) {
      if (HWY_UNLIKELY(cursor.remaining() < kBlockLanes<Lane>)) {
        perform<Action, true>(instruction, operands, index, count, v0, v1, v2, v3, v4, v5, v6, v7);
        return;
      }
    }
    Action::apply(cursor, block);
  }
  jump({instruction + 1, operands, index, count}, reinterpreted<float>(block));
}

// The last step; `first` is the number of steps before it.
template <typename Lane>
void next_block(const Instruction* instruction, const Address* operands, int64_t index,
                int64_t count, Floats v0, Floats v1, Floats v2, Floats v3, Floats v4, Floats v5,
                Floats v6, Floats v7) {
  index += kBlockLanes<Lane>;
  if (index < count) {
    jump({instruction - instruction->first, operands, index, count},
         {v0, v1, v2, v3, v4, v5, v6, v7});
  }
}

inline void run_code(const Segment& segment, const Address* operands, int64_t, int64_t count) {
  const Floats zero = floats(0);
  const Instruction* first = segment.code.data();
  reinterpret_cast<Step>(first->step)(first, operands, 0, count, zero, zero, zero, zero, zero, zero,
                                      zero, zero);
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  _mm256_zeroupper();  // compilers leave this out where vectors are passed
#endif
}

template <typename T, Source kSource>
HWY_INLINE Vector<T> fetch(const T* operand, int64_t index, int64_t vector) {
  if constexpr (kSource == Source::Splat) {
    return hn::Set(Tag<T>(), *operand);
  } else {
    return hn::LoadU(Tag<T>(), operand + index + vector * kLanes<T>);
  }
}

template <typename Stored>
struct LoadBlock {
  using Lane = typename Storage<Stored>::Lane;

  static HWY_INLINE void apply(const Cursor& cursor, Block<Lane>& block) {
    const Stored* from = cursor.first<Stored>() + cursor.index;
    FOR_EACH_VECTOR {
      block[v] = Storage<Stored>::load(from + v * kLanes<Lane>);
    }
  }
};

template <typename T>
struct SplatBlock {
  using Lane = T;

  static HWY_INLINE void apply(const Cursor& cursor, Block<T>& block) {
    FOR_EACH_VECTOR {
      block[v] = hn::Set(Tag<T>(), *cursor.first<T>());
    }
  }
};

template <typename Stored>
struct SpillBlock {
  using Lane = typename Storage<Stored>::Lane;

  static HWY_INLINE void apply(const Cursor& cursor, Block<Lane>& block) {
    Stored* to = cursor.first<Stored>() + cursor.index;
    FOR_EACH_VECTOR {
      Storage<Stored>::store(block[v], to + v * kLanes<Lane>);
    }
  }
};

template <typename Stored>
struct StoreBlock : SpillBlock<Stored> {
  using Lane = typename Storage<Stored>::Lane;

  static HWY_INLINE void apply_to_tail(const Cursor& cursor, Block<Lane>& block) {
    Stored* to = cursor.first<Stored>() + cursor.index;
    const int64_t whole = cursor.remaining() / kLanes<Lane>;
    Vector<Lane> last = block[0];
    FOR_EACH_VECTOR {
      if (v < whole) {
        Storage<Stored>::store(block[v], to + v * kLanes<Lane>);
      } else if (v == whole) {
        last = block[v];
      }
    }
    std::array<Stored, kLanes<Lane>> rest;
    Storage<Stored>::store(last, rest.data());
    // Copies of fixed sizes, since a call would push the block out of the registers.
    int64_t done = 0;
#pragma GCC unroll 4
    for (int64_t size = kLanes<Lane> / 2; size > 0; size /= 2) {
      if ((cursor.remaining() & size) != 0) {
        std::memcpy(to + whole * kLanes<Lane> + done, rest.data() + done, size * sizeof(Stored));
        done += size;
      }
    }
  }
};

// `first` and `second` are an operand and the bytes that each of its elements takes.
template <typename T>
struct Prefetch {
  using Lane = T;

  static HWY_INLINE void apply(const Cursor& cursor, Block<T>&) {
    const int64_t size = cursor.instruction->second;
    const std::byte* start = cursor.first<std::byte>() + cursor.index * size;
    for (int64_t line = 0; line < kBlockLanes<T> * size; line += 64) {
      __builtin_prefetch(start + line, 0, 2);
    }
  }
};

template <typename Stored>
struct Narrow {
  using Lane = typename Storage<Stored>::Lane;

  static HWY_INLINE void apply(const Cursor&, Block<Lane>& block) {
    FOR_EACH_VECTOR {
      block[v] = Storage<Stored>::narrow(block[v]);
    }
  }
};

struct Int32ToFloat32 {
  using Lane = float;

  static HWY_INLINE void apply(const Cursor&, Block<float>& block) {
    FOR_EACH_VECTOR {
      block[v] = hn::ConvertTo(Tag<float>(), bits_of(block[v]));
    }
  }
};

template <Op kOp, typename T>
struct Unary {
  using Lane = T;

  static HWY_INLINE void apply(const Cursor&, Block<T>& block) {
    FOR_EACH_VECTOR {
      block[v] = apply_unary<kOp>(block[v]);
    }
  }
};

template <typename T>
struct Square {
  using Lane = T;

  static HWY_INLINE void apply(const Cursor&, Block<T>& block) {
    FOR_EACH_VECTOR {
      block[v] = block[v] * block[v];
    }
  }
};

template <Op kOp, typename T, Source kSource, bool kOtherIsLeft>
struct Binary {
  using Lane = T;

  static HWY_INLINE void apply(const Cursor& cursor, Block<T>& block) {
    FOR_EACH_VECTOR {
      const Vector<T> other = fetch<T, kSource>(cursor.first<T>(), cursor.index, v);
      block[v] =
          kOtherIsLeft ? apply_binary<kOp>(other, block[v]) : apply_binary<kOp>(block[v], other);
    }
  }
};

template <typename T, Source kIfTrue, Source kIfFalse>
struct Select {
  using Lane = T;

  static HWY_INLINE void apply(const Cursor& cursor, Block<T>& block) {
    FOR_EACH_VECTOR {
      block[v] = hn::IfThenElse(block[v] == hn::Zero(Tag<T>()),
                                fetch<T, kIfFalse>(cursor.second<T>(), cursor.index, v),
                                fetch<T, kIfTrue>(cursor.first<T>(), cursor.index, v));
    }
  }
};

// A window on this is the mask for a block that is partly filled.
template <typename Bits>
inline constexpr auto kOnesThenZeros = [] {
  std::array<Bits, 2 * kBlockLanes<Bits>> flags{};
  std::fill_n(flags.begin(), kBlockLanes<Bits>, -1);
  return flags;
}();

template <Op kOp, typename T>
struct Reduce {
  using Lane = T;
  using Total = std::conditional_t<std::is_integral_v<T>, int64_t, double>;

  static HWY_INLINE void apply(const Cursor& cursor, const Block<T>& b) {
    const auto pair = apply_binary<kOp, Vector<T>>;
    Vector<T> folded =
        pair(pair(pair(b[0], b[1]), pair(b[2], b[3])), pair(pair(b[4], b[5]), pair(b[6], b[7])));
    if (cursor.index != 0) {
      folded = pair(folded, hn::Load(Tag<T>(), cursor.first<T>()));
    }
    if (cursor.remaining() > kBlockLanes<T>) {
      hn::Store(folded, Tag<T>(), cursor.first<T>());
    } else {
      Total* total = cursor.second<Total>();
      *total = compute<Total>(kOp, *total, fold_lanes<kOp>(folded));
    }
  }

  static HWY_INLINE void apply_to_tail(const Cursor& cursor, const Block<T>& block) {
    using Limits = std::numeric_limits<T>;
    constexpr T kHighest = Limits::has_infinity ? Limits::infinity() : Limits::max();
    constexpr T kLowest = Limits::has_infinity ? -Limits::infinity() : Limits::min();
    constexpr T kExtreme = kOp == Op::Min ? kHighest : kLowest;
    constexpr T kIdentity = kOp == Op::Add || kOp == Op::Mul ? T{kOp == Op::Mul} : kExtreme;
    using Bits = hwy::MakeSigned<T>;
    const Bits* flags = kOnesThenZeros<Bits>.data() + kBlockLanes<T> - cursor.remaining();
    Block<T> masked;
    FOR_EACH_VECTOR {
      const auto is_inside =
          hn::MaskFromVec(hn::BitCast(Tag<T>(), hn::LoadU(Tag<Bits>(), flags + v * kLanes<T>)));
      masked[v] = hn::IfThenElse(is_inside, block[v], hn::Set(Tag<T>(), kIdentity));
    }
    apply(cursor, masked);
  }
};

}  // namespace graphrun::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
