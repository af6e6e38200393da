// Prefix sums and sorting.
#include <algorithm>
#include <numeric>

#include "kernels/cpu/base/dispatch.h"
#include "kernels/cpu/base/kernels.h"

namespace graphrun::cpu {
namespace {

constexpr int64_t kColumns = 256;
// A sort looks at this many elements at once; kReadSlack covers those past the end.
constexpr int64_t kGroup = 32;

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

// Whether any of kGroup elements could come before `bound`, which lies before them in the row.
template <typename T>
bool may_precede(const T* elements, T bound, bool descending) {
  using Number = std::conditional_t<kIsNarrowFloat<T>, float, T>;
  const auto limit = convert<Number>(bound);
  int count = 0;
#pragma GCC unroll 1  // or it is unrolled before it can be vectorised
  for (int64_t index = 0; index < kGroup; ++index) {
    const auto number = convert<Number>(elements[index]);
    count += (descending ? number <= limit : number >= limit) ? 0 : 1;
  }
  return count > 0;
}

// The entries that sort_row() holds at most.
int64_t room_for(const ArgSort& sort) {
  return sort.needed < sort.length / 4 ? 2 * sort.needed + 2 * kGroup : sort.length + kGroup;
}

// The sorted entries, then all other positions.
void write_positions(std::span<const Entry> sorted, std::span<int32_t> positions) {
  const auto count = std::ssize(sorted);
  std::iota(positions.begin(), positions.end(), 0);
  for (const Entry& entry : sorted) {
    positions[entry.second] = -1;
  }
  // Each that moves to the front leaves its place to one that it drives out.
  int32_t driven_out = 0;
  for (const Entry& entry : sorted) {
    if (entry.second >= count) {
      while (positions[driven_out] < 0) {
        ++driven_out;
      }
      positions[entry.second] = driven_out++;
    }
  }
  std::ranges::transform(sorted, positions.begin(), &Entry::second);
}

// When the entries fill their room, only the needed ones stay. The last of those is then a bound
// that lets most of the row be passed over.
template <typename T>
void sort_row(const ArgSort& sort, Buffers buffers, int64_t row, Entry* entries) {
  const T* elements = static_cast<const T*>(buffers[0]) + row * sort.length;
  const int64_t needed = std::clamp<int64_t>(sort.needed, 1, sort.length);
  const int64_t room = room_for(sort);
  const T* bound = nullptr;
  int64_t count = 0;
  for (int64_t first = 0; first < sort.length; first += kGroup) {
    const bool is_whole = first + kGroup <= sort.length;
    if (is_whole && bound != nullptr && !may_precede(elements + first, *bound, sort.descending)) {
      continue;
    }
    for (int64_t position = first; position < std::min(first + kGroup, sort.length); ++position) {
      const uint64_t key = sort_key(elements[position]);
      entries[count] = {sort.descending ? ~key : key, position};
      count += bound == nullptr || entries[count] < entries[needed - 1] ? 1 : 0;
    }
    if (count + kGroup > room) {
      std::nth_element(entries, entries + needed - 1, entries + count);
      count = needed;
      bound = elements + entries[needed - 1].second;
    }
  }
  std::nth_element(entries, entries + needed, entries + count);
  std::sort(entries, entries + needed);
  write_positions(std::span(entries, needed),
                  std::span(static_cast<int32_t*>(buffers[1]) + row * sort.length, sort.length));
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
  threads.reserve_scratch(room_for(sort) * static_cast<int64_t>(sizeof(Entry)));
  const auto sorter = with_element(sort.dtype, []<typename T>(T) { return sort_row<T>; });
  const int64_t cost = sort.length + room_for(sort) * 100;
  return executable_of([sort, sorter, cost, &threads](Buffers buffers) {
    threads.for_each(sort.rows, cost, [&](int64_t row, std::byte* scratch) {
      sorter(sort, buffers, row, reinterpret_cast<Entry*>(scratch));
    });
  });
}

}  // namespace graphrun::cpu
