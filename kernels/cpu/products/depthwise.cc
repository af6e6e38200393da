// A convolution in which each channel has one filter of its own: vectors run along the channels.
#include "kernels/cpu/products/blocks.h"
#include "kernels/cpu/products/convolutions.h"
#include "kernels/cpu/products/vector_loops.h"

namespace graphrun::cpu {
namespace {

class Depthwise final : public HostExecutable {
 public:
  Depthwise(const Convolution& conv, const Sweep& sweep, ThreadPool& threads)
      : sweep_(sweep),
        loops_(vector_loops()),
        finisher_(conv.epilogue, threads),
        threads_(threads) {
    threads.reserve_common(sweep.taps() * sweep.groups * sizeof(float));
    threads.reserve_scratch(sweep.taps() * sizeof(Factors));
  }

  void run(Buffers buffers) const override {
    constexpr int64_t kBlockFloats = 8192;
    const SweepOperands operands(sweep_, buffers);
    const float* weights = by_tap(operands.weight);
    const int64_t width = sweep_.groups;
    const int64_t rows = divide_up(kBlockFloats, width);
    threads_.for_each(divide_up(sweep_.pixels(), rows), kBlockFloats * sweep_.taps(),
                      [&](int64_t block, std::byte* scratch) {
                        const int64_t first = block * rows;
                        const int64_t end = std::min(first + rows, sweep_.pixels());
                        sum_pixels(operands, weights, first, end,
                                   reinterpret_cast<Factors*>(scratch));
                        finisher_.run(buffers, first, end - first, 0, width, scratch);
                      });
  }

 private:
  void sum_pixels(const SweepOperands& operands, const float* weights, int64_t first, int64_t end,
                  Factors* terms) const {
    const int64_t width = sweep_.groups;
    WindowCursor cursor(sweep_, first);
    for (int64_t row = first; row < end;) {
      size_t count = 0;
      cursor.for_each_run([&](int64_t tap, int64_t pixel, int64_t taps) {
        for (int64_t step = 0; step < taps; ++step) {
          terms[count++] = {operands.input + (pixel + step * sweep_.dilations[2]) * width,
                            weights + (tap + step) * width};
        }
      });
      const int64_t alike = std::min(cursor.alike(), end - row);
      loops_.sum_products(
          {{terms, count}, sweep_.strides[2] * width, alike, width, operands.output + row * width});
      cursor.advance(alike);
      row += alike;
    }
  }

  const float* by_tap(const float* weight) const {
    auto* result = reinterpret_cast<float*>(threads_.common());
    const int64_t taps = sweep_.taps();
    for (int64_t tap = 0; tap < taps; ++tap) {
      const int64_t source = sweep_.is_backward ? taps - 1 - tap : tap;
      for (int64_t channel = 0; channel < sweep_.groups; ++channel) {
        result[tap * sweep_.groups + channel] = weight[channel * taps + source];
      }
    }
    return result;
  }

  Sweep sweep_;
  VectorLoops loops_;
  Finisher finisher_;
  ThreadPool& threads_;
};

}  // namespace

std::unique_ptr<HostExecutable> prepare_depthwise(const Convolution& conv, const Sweep& sweep,
                                                  ThreadPool& threads) {
  return std::make_unique<Depthwise>(conv, sweep, threads);
}

}  // namespace graphrun::cpu
