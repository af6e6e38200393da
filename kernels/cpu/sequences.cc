// Prefix sums and sorting.
#include <algorithm>

#include "kernels/cpu/dispatch.h"
#include "kernels/cpu/kernels.h"

namespace graphrun::cpu {
namespace {

constexpr int64_t kColumns = 256;

template <typename T>
using Total = std::conditional_t<std::is_integral_v<T>, T, double>;

template <typename T>
void sum_along_row(const T* input, T* output, int64_t length) {
  Total<T> total = 0;
  for (int64_t position = 0; position < length; ++position) {
    total += input[position];
    output[position] = static_cast<T>(total);
  }
}

template <typename T>
void sum_down_columns(const T* input, T* output, const PrefixSum& sum, int64_t columns) {
  std::array<Total<T>, kColumns> totals;
  std::fill_n(totals.begin(), columns, 0);
  for (int64_t line = 0; line < sum.length * sum.inner; line += sum.inner) {
    for (int64_t column = 0; column < columns; ++column) {
      totals[column] += input[line + column];
      output[line + column] = static_cast<T>(totals[column]);
    }
  }
}

template <typename T>
std::unique_ptr<HostExecutable> prefix_sum_of(const PrefixSum& sum, ThreadPool& threads) {
  return executable_of([sum, &threads](Buffers buffers) {
    const int64_t chunks = divide_up(sum.inner, kColumns);
    const int64_t cost = sum.length * std::min(sum.inner, kColumns) * 4;
    threads.for_each(sum.outer * chunks, cost, [&](int64_t item, std::byte*) {
      const int64_t first = item % chunks * kColumns;
      const int64_t columns = std::min(kColumns, sum.inner - first);
      const int64_t start = item / chunks * sum.length * sum.inner + first;
      const T* input = static_cast<const T*>(buffers[0]) + start;
      T* output = static_cast<T*>(buffers[1]) + start;
      if (sum.inner == 1) {
        sum_along_row(input, output, sum.length);
      } else {
        sum_down_columns(input, output, sum, columns);
      }
    });
  });
}

// An unsigned number that orders as the element does, with NaN last and both zeros alike.
template <typename T>
uint64_t sort_key(T element) {
  constexpr uint64_t kSignBit = uint64_t{1} << 63;
  if constexpr (std::is_unsigned_v<T>) {
    return element;
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<uint64_t>(element) ^ kSignBit;
  } else {
    const double number = convert<double>(element) + 0.0;
    const auto bits = std::bit_cast<uint64_t>(number);
    if (std::isnan(number)) {
      return UINT64_MAX;
    }
    return number < 0 ? ~bits : bits | kSignBit;
  }
}

// The position breaks ties, which makes a plain sort stable.
using Entry = std::pair<uint64_t, int32_t>;

template <typename T>
void fill_entries(const void* elements, int64_t first, bool descending, std::span<Entry> entries) {
  for (int32_t position = 0; position < std::ssize(entries); ++position) {
    const uint64_t key = sort_key(static_cast<const T*>(elements)[first + position]);
    entries[position] = {descending ? ~key : key, position};
  }
}

}  // namespace

std::unique_ptr<HostExecutable> prepare(const PrefixSum& sum, ThreadPool& threads) {
  if (is_float(sum.dtype)) {
    return sum.dtype == DType::Float32 ? prefix_sum_of<float>(sum, threads)
                                       : prefix_sum_of<double>(sum, threads);
  }
  return with_width(size_of(sum.dtype),
                    [&]<typename T>(T) { return prefix_sum_of<T>(sum, threads); });
}

std::unique_ptr<HostExecutable> prepare(const ArgSort& sort, ThreadPool& threads) {
  threads.reserve_scratch(sort.length * static_cast<int64_t>(sizeof(Entry)));
  const auto fill = with_element(sort.dtype, []<typename T>(T) { return fill_entries<T>; });
  return executable_of([sort, fill, &threads](Buffers buffers) {
    threads.for_each(sort.rows, sort.length * 100, [&](int64_t row, std::byte* scratch) {
      const std::span entries(reinterpret_cast<Entry*>(scratch), sort.length);
      fill(buffers[0], row * sort.length, sort.descending, entries);
      const auto needed = entries.begin() + std::min(sort.needed, sort.length);
      std::nth_element(entries.begin(), needed, entries.end());
      std::sort(entries.begin(), needed);
      std::ranges::transform(entries, static_cast<int32_t*>(buffers[1]) + row * sort.length,
                             &Entry::second);
    });
  });
}

}  // namespace graphrun::cpu
