// The two gradients of a convolution that are no sweeps themselves.
#include "kernels/cpu/products/convolutions.h"
#include "kernels/cpu/products/filters.h"

namespace graphrun::cpu {
namespace {

// Each line of the result takes one product for each tap that reaches it, at every stride-th pixel.
class StridedBackward final : public HostExecutable {
 public:
  StridedBackward(const Sweep& sweep, ThreadPool& threads)
      : sweep_(sweep),
        gemm_(gemm_for(DType::Float32)),
        filters_(sweep, false, threads),
        threads_(threads) {
    threads.reserve_scratch(gemm_.scratch_bytes);
  }

  void run(Buffers buffers) const override {
    const SweepOperands operands(sweep_, buffers);
    const float* packed = filters_.packed(operands.weight);
    const int64_t line_floats = sweep_.output[2] * sweep_.output_width();
    const int64_t cost = line_floats * sweep_.depth() / element_count(sweep_.strides) / 4;
    threads_.for_each(
        sweep_.pixels() / sweep_.output[2], cost, [&](int64_t line, std::byte* scratch) {
          float* result = operands.output + line * line_floats;
          std::fill_n(result, line_floats, 0);
          for (int64_t tap = 0; tap < sweep_.taps(); tap += sweep_.window[2]) {
            if (const std::optional<int64_t> source = source_line(line, tap / sweep_.window[2])) {
              add_line(operands.input + *source * sweep_.input[2] * sweep_.input_width(), packed,
                       tap, result, scratch);
            }
          }
        });
  }

 private:
  // The place in the input, if any, from which a tap reaches this place of the result.
  std::optional<int64_t> source_of(size_t axis, int64_t place, int64_t tap) const {
    const int64_t spread = place - sweep_.padding[axis] + tap * sweep_.dilations[axis];
    const int64_t source = spread / sweep_.strides[axis];
    const bool is_hit =
        spread >= 0 && spread % sweep_.strides[axis] == 0 && source < sweep_.input[axis];
    return is_hit ? std::optional(source) : std::nullopt;
  }

  std::optional<int64_t> source_line(int64_t line, int64_t window_line) const {
    const int64_t plane = line / sweep_.output[1];
    const auto z = source_of(0, plane % sweep_.output[0], window_line / sweep_.window[1]);
    const auto y = source_of(1, line % sweep_.output[1], window_line % sweep_.window[1]);
    if (!z || !y) {
      return std::nullopt;
    }
    return (plane / sweep_.output[0] * sweep_.input[0] + *z) * sweep_.input[1] + *y;
  }

  void add_line(const float* source, const float* packed, int64_t first_tap, float* result,
                std::byte* scratch) const {
    const int64_t stride = sweep_.strides[2];
    const Matrix pixels{source, sweep_.input_width(), 1};
    for (int64_t tap = 0; tap < sweep_.window[2]; ++tap) {
      // Pixel x of the source reaches x * stride + shift.
      const int64_t shift = sweep_.padding[2] - tap * sweep_.dilations[2];
      const int64_t begin = divide_up(std::max<int64_t>(-shift, 0), stride);
      const int64_t end = std::min(
          sweep_.input[2], divide_up(std::max<int64_t>(sweep_.output[2] - shift, 0), stride));
      for (int64_t group = 0; group < sweep_.groups && begin < end; ++group) {
        const Matrix filters =
            filters_.of_group(packed, group).from((first_tap + tap) * sweep_.channels, 0);
        float* c =
            result + (begin * stride + shift) * sweep_.output_width() + group * sweep_.filters;
        gemm_.multiply(
            {pixels.from(begin, group * sweep_.channels), filters, c,
             stride * sweep_.output_width(), end - begin, sweep_.filters, sweep_.channels, true},
            scratch);
      }
    }
  }

  Sweep sweep_;
  Gemm gemm_;
  Filters filters_;
  ThreadPool& threads_;
};

// [filter, pixel] by patches [pixel, tap and channel]. A large weight is shared out by filters, and
// a small one by pixels, in parts that do not depend on the number of threads.
class WeightGradient final : public HostExecutable {
 public:
  WeightGradient(const Sweep& sweep, ThreadPool& threads)
      : sweep_(sweep),
        gemm_(gemm_for(DType::Float32)),
        threads_(threads),
        weights_(sweep.output_width() * sweep.depth()),
        filter_blocks_(divide_up(sweep.filters, kFiltersAtOnce)),
        parts_(std::clamp<int64_t>(
            std::min(kMostPartFloats / weights_, sweep.pixels() / kPixelsAtOnce), 1, kMostParts)) {
    threads.reserve_scratch(gemm_.scratch_bytes +
                            kPixelsAtOnce * patch_stride(sweep) * sizeof(float));
    threads.reserve_common(parts_ * weights_ * sizeof(float));
  }

  void run(Buffers buffers) const override {
    auto* sums = reinterpret_cast<float*>(threads_.common());
    const int64_t items = parts_ * sweep_.groups * filter_blocks_;
    threads_.for_each(
        items, sweep_.pixels() * weights_ / items / 4,
        [&](int64_t item, std::byte* scratch) { sum_part(buffers, item, sums, scratch); });
    threads_.for_each(sweep_.output_width(), 2 * parts_ * sweep_.depth(),
                      [&](int64_t filter, std::byte*) {
                        join_parts(sums + filter * sweep_.depth(),
                                   static_cast<float*>(buffers[2]) + filter * sweep_.depth());
                      });
  }

 private:
  static constexpr int64_t kPixelsAtOnce = 128;
  static constexpr int64_t kFiltersAtOnce = 132;
  static constexpr int64_t kMostParts = 16;
  static constexpr int64_t kMostPartFloats = 1 << 20;

  void sum_part(Buffers buffers, int64_t item, float* sums, std::byte* scratch) const {
    const int64_t block = item % filter_blocks_;
    const int64_t group = item / filter_blocks_ % sweep_.groups;
    const int64_t part = item / filter_blocks_ / sweep_.groups;
    const int64_t first = group * sweep_.filters + sweep_.filters * block / filter_blocks_;
    const int64_t filters =
        group * sweep_.filters + sweep_.filters * (block + 1) / filter_blocks_ - first;
    const int64_t begin = sweep_.pixels() * part / parts_;
    const int64_t end = sweep_.pixels() * (part + 1) / parts_;
    const Matrix output{buffers[1], 1, sweep_.output_width()};
    auto* room = reinterpret_cast<float*>(scratch + gemm_.scratch_bytes);
    for (int64_t pixel = begin; pixel < end; pixel += kPixelsAtOnce) {
      const int64_t pixels = std::min(kPixelsAtOnce, end - pixel);
      const Matrix patches =
          gather_patches(sweep_, static_cast<const float*>(buffers[0]), group, pixel, pixels, room);
      gemm_.multiply(
          {output.from(first, pixel), patches, sums + part * weights_ + first * sweep_.depth(),
           sweep_.depth(), filters, sweep_.depth(), pixels, pixel > begin},
          scratch);
    }
  }

  // For one filter, from [tap, channel] to [channel, tap].
  void join_parts(float* sums, float* result) const {
    const int64_t taps = sweep_.taps();
    for (int64_t part = 1; part < parts_; ++part) {
      std::transform(sums, sums + sweep_.depth(), sums + part * weights_, sums, std::plus<>());
    }
    for (int64_t tap = 0; tap < taps; ++tap) {
      for (int64_t channel = 0; channel < sweep_.channels; ++channel) {
        result[channel * taps + tap] = *sums++;
      }
    }
  }

  Sweep sweep_;
  Gemm gemm_;
  ThreadPool& threads_;
  int64_t weights_;
  int64_t filter_blocks_;
  int64_t parts_;
};

}  // namespace

std::unique_ptr<HostExecutable> prepare_strided_backward(const Sweep& sweep, ThreadPool& threads) {
  return std::make_unique<StridedBackward>(sweep, threads);
}

std::unique_ptr<HostExecutable> prepare_weight_gradient(const Sweep& sweep, ThreadPool& threads) {
  return std::make_unique<WeightGradient>(sweep, threads);
}

}  // namespace graphrun::cpu
