// limits copy|read|fma AMOUNT SECONDS
// Prints the median milliseconds that all cores need to move this many bytes, or for this many
// float32 FLOPs. scripts/bench compiles it for the machine at hand, with OpenMP.
#include <omp.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <string>
#include <vector>

namespace {

#if defined(__AVX512F__)
constexpr size_t kVectorBytes = 64;
#elif defined(__AVX__)
constexpr size_t kVectorBytes = 32;
#else
constexpr size_t kVectorBytes = 16;
#endif
using Vector = float __attribute__((vector_size(kVectorBytes)));
constexpr size_t kLanes = kVectorBytes / sizeof(float);

volatile float sink = 1;

// Uses every lane, so that the compiler leaves no work out.
template <size_t kCount>
void keep(const Vector (&vectors)[kCount]) {
  Vector total = {};
  for (const Vector& vector : vectors) {
    total += vector;
  }
  for (size_t lane = 0; lane < kLanes; ++lane) {
    sink = total[lane];
  }
}

// `work` gets the number of its thread.
double median_ms(double seconds, const std::function<void(size_t)>& work) {
  std::vector<double> times;
  for (const double end = omp_get_wtime() + seconds; times.size() < 5 || omp_get_wtime() < end;) {
    const double start = omp_get_wtime();
#pragma omp parallel
    work(omp_get_thread_num());
    times.push_back(1000 * (omp_get_wtime() - start));
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

Vector* filled(size_t count) {
  constexpr size_t kHugePage = 2 << 20;
  const size_t bytes = (count * sizeof(Vector) / kHugePage + 1) * kHugePage;
  auto* vectors = static_cast<Vector*>(std::aligned_alloc(kHugePage, bytes));
  madvise(vectors, bytes, MADV_HUGEPAGE);
  std::fill_n(vectors, count, Vector{} + 1);
  return vectors;
}

void stream(Vector* target, Vector value) {
#if defined(__x86_64__) && defined(__AVX__)
  asm volatile("vmovntps %1, %0" : "=m"(*target) : "v"(value));
#else
  *target = value;
#endif
}

// Which way is fastest depends on whether the bytes fit in the cache.
double copy_ms(size_t bytes, double seconds) {
  const size_t share = bytes / 2 / sizeof(Vector) / omp_get_max_threads();
  const Vector* source = filled(share * omp_get_max_threads());
  Vector* target = filled(share * omp_get_max_threads());
  const auto with_memcpy = [=](size_t thread) {
    std::memcpy(target + thread * share, source + thread * share, share * sizeof(Vector));
  };
  const auto with_stores = [=](size_t thread) {
    for (size_t i = thread * share; i < (thread + 1) * share; ++i) {
      target[i] = source[i] + 1;
    }
  };
  const auto with_streaming = [=](size_t thread) {
    for (size_t i = thread * share; i < (thread + 1) * share; ++i) {
      stream(target + i, source[i]);
    }
  };
  return std::min({median_ms(seconds / 3, with_memcpy), median_ms(seconds / 3, with_stores),
                   median_ms(seconds / 3, with_streaming)});
}

// Several streams at once keep more reads in flight than one does.
double read_ms(size_t bytes, double seconds) {
  constexpr size_t kStreams = 4;
  const size_t length = bytes / sizeof(Vector) / kStreams / omp_get_max_threads();
  const Vector* source = filled(length * kStreams * omp_get_max_threads());
  return median_ms(seconds, [=](size_t thread) {
    Vector sums[kStreams] = {};
    for (size_t i = 0; i < length; ++i) {
      for (size_t j = 0; j < kStreams; ++j) {
        sums[j] += source[(thread * kStreams + j) * length + i];
      }
    }
    keep(sums);
  });
}

// A fixed amount of work is timed and scaled, so that starting the threads does not count.
double fma_ms(size_t flops, double seconds) {
  constexpr size_t kChains = 12;  // enough to hide the latency, and few enough for the registers
  constexpr size_t kTurns = 1'000'000;
  const double ms = median_ms(seconds, [](size_t) {
    const Vector half = Vector{} + sink * 0.0F + 0.5F;
    Vector chains[kChains];
    for (Vector& chain : chains) {
      chain = half + sink;
    }
    for (size_t turn = 0; turn < kTurns; ++turn) {
      for (Vector& chain : chains) {
        chain = chain * half + half;
      }
    }
    keep(chains);
  });
  return ms * flops / (2.0 * kLanes * kChains * kTurns * omp_get_max_threads());
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 4) {
    std::fputs("usage: limits copy|read|fma AMOUNT SECONDS\n", stderr);
    return 2;
  }
  const std::string kind = arguments[1];
  const auto measure = kind == "copy" ? copy_ms : kind == "read" ? read_ms : fma_ms;
  std::printf("%f\n", measure(std::stoull(arguments[2]), std::stod(arguments[3])));
}
