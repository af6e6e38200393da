// Transposes between a buffer and scratch memory, four repeats at a time. Compiled once for each
// target.
#if defined(GRAPHRUN_STAGING_TRANSPOSES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAPHRUN_STAGING_TRANSPOSES_INL_H
#undef GRAPHRUN_STAGING_TRANSPOSES_INL_H
#else
#define GRAPHRUN_STAGING_TRANSPOSES_INL_H
#endif

#include <algorithm>

#include "kernels/cpu/base/vector_ops-inl.h"
#include "kernels/cpu/fused/segment.h"

HWY_BEFORE_NAMESPACE();
namespace graphrun::cpu::HWY_NAMESPACE {

// Elements of up to four bytes move as 32-bit lanes. A quad is four of them.
using Words = Vector<int32_t>;
inline constexpr int64_t kWords = kLanes<int32_t>;

template <typename T, typename D>
HWY_INLINE hn::Vec<D> load_words(D tag, Address from) {
  if constexpr (sizeof(T) == 4) {
    return hn::LoadU(tag, at<int32_t>(from));
  } else {
    return hn::PromoteTo(tag, hn::LoadU(hn::Rebind<T, D>(), at<T>(from)));
  }
}

template <typename T, typename V>
HWY_INLINE void store_words(V words, Address to) {
  const hn::Rebind<T, hn::DFromV<V>> packed;
  if constexpr (sizeof(T) == 4) {
    hn::StoreU(hn::BitCast(packed, words), packed, at<T>(to));
  } else {
    hn::StoreU(hn::DemoteTo(packed, words), packed, at<T>(to));
  }
}

// Fills a vector with quads that lie `step` bytes apart.
template <typename T, typename D>
HWY_INLINE hn::Vec<D> load_quads(D tag, Address from, int64_t step) {
  constexpr int64_t kQuads = hn::MaxLanes(D()) / 4;
  if constexpr (kQuads == 1) {
    return load_words<T>(tag, from);
  } else {
    const hn::Half<D> half;
    return hn::Combine(tag, load_quads<T>(half, from + kQuads / 2 * step, step),
                       load_quads<T>(half, from, step));
  }
}

// Quad by quad, in rising order of address.
template <typename T, typename V>
HWY_INLINE void store_quads(V a, V b, V c, V d, Address to, int64_t stride) {
  using D = hn::DFromV<V>;
  if constexpr (hn::MaxLanes(D()) == 4) {
    store_words<T>(a, to);
    store_words<T>(b, to + stride);
    store_words<T>(c, to + 2 * stride);
    store_words<T>(d, to + 3 * stride);
  } else {
    const hn::Half<D> half;
    store_quads<T>(hn::LowerHalf(half, a), hn::LowerHalf(half, b), hn::LowerHalf(half, c),
                   hn::LowerHalf(half, d), to, stride);
    store_quads<T>(hn::UpperHalf(half, a), hn::UpperHalf(half, b), hn::UpperHalf(half, c),
                   hn::UpperHalf(half, d), to + hn::MaxLanes(half) * stride, stride);
  }
}

// Transposes each four by four.
HWY_INLINE void transpose_quads(Words& a, Words& b, Words& c, Words& d) {
  const Tag<int32_t> tag;
  const Words ac_low = hn::InterleaveLower(tag, a, c);
  const Words ac_high = hn::InterleaveUpper(tag, a, c);
  const Words bd_low = hn::InterleaveLower(tag, b, d);
  const Words bd_high = hn::InterleaveUpper(tag, b, d);
  a = hn::InterleaveLower(tag, ac_low, bd_low);
  b = hn::InterleaveUpper(tag, ac_low, bd_low);
  c = hn::InterleaveLower(tag, ac_high, bd_high);
  d = hn::InterleaveUpper(tag, ac_high, bd_high);
}

// In the buffer, repeats are neighbours and positions lie `stride` apart. In scratch memory,
// positions are neighbours and repeats lie `pitch` apart.
struct Transposed {
  Address buffer;
  int64_t stride;
  Address staged;
  int64_t pitch;
  int64_t positions;
  int64_t repeats;
};

// These two give the number of positions that they moved. The last vector overlaps the one before.
template <typename T>
int64_t read_transposed(const Transposed block) {
  const Tag<int32_t> tag;
  if (block.positions < kWords) {
    return 0;
  }
  for (int64_t next = 0; next < block.positions; next += kWords) {
    const int64_t position = std::min(next, block.positions - kWords);
    Address from = block.buffer + position * block.stride;
    Address to = block.staged + position * sizeof(T);
    for (int64_t repeat = 0; repeat < block.repeats; repeat += 4) {
      Words a = load_quads<T>(tag, from, 4 * block.stride);
      Words b = load_quads<T>(tag, from + block.stride, 4 * block.stride);
      Words c = load_quads<T>(tag, from + 2 * block.stride, 4 * block.stride);
      Words d = load_quads<T>(tag, from + 3 * block.stride, 4 * block.stride);
      transpose_quads(a, b, c, d);
      store_words<T>(a, to);
      store_words<T>(b, to + block.pitch);
      store_words<T>(c, to + 2 * block.pitch);
      store_words<T>(d, to + 3 * block.pitch);
      from += 4 * sizeof(T);
      to += 4 * block.pitch;
    }
  }
  return block.positions;
}

template <typename T>
int64_t write_transposed(const Transposed block) {
  const Tag<int32_t> tag;
  // With under four repeats a quad runs into the next position, which must then be written later.
  const bool overruns = block.repeats < 4;
  const bool is_dense = block.repeats > 1 && block.stride == block.repeats * int64_t{sizeof(T)};
  const int64_t positions = block.positions - (overruns ? 1 : 0);
  if (positions < kWords || (overruns && !is_dense)) {
    return 0;
  }
  const int64_t last_quad = std::max<int64_t>(block.repeats - 4, 0);
  for (int64_t next = 0; next < positions; next += kWords) {
    const int64_t position = std::min(next, positions - kWords);
    for (int64_t quad = 0; quad < block.repeats; quad += 4) {
      const int64_t repeat = std::min(quad, last_quad);
      const Address from = block.staged + position * sizeof(T) + repeat * block.pitch;
      Words a = load_words<T>(tag, from);
      Words b = load_words<T>(tag, from + block.pitch);
      Words c = load_words<T>(tag, from + 2 * block.pitch);
      Words d = load_words<T>(tag, from + 3 * block.pitch);
      transpose_quads(a, b, c, d);
      const Address to = block.buffer + position * block.stride + repeat * sizeof(T);
      store_quads<T>(a, b, c, d, to, block.stride);
    }
  }
  return positions;
}

}  // namespace graphrun::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
