// A merge sort in which each thread moves one element straight to its rank. Sizes are arguments,
// so the same few functions serve every shape.
#include "kernels/cuda/codegen/expressions.h"
#include "kernels/cuda/codegen/recipe.h"

namespace graphrun::cuda {
namespace {

constexpr int64_t kFirstRun = 64;

constexpr std::string_view kFindElement =
    R"(  const int64 element = int64(blockIdx.x) * blockDim.x + threadIdx.x;
  if (element >= count) {
    return;
  }
)";

constexpr std::string_view kFindRun = R"(  const int64 row = element / length * length;
  const int64 row_end = row + length;
  const int64 start = row + (element - row) / run * run;
  const uint64 key = keys[element];
)";

constexpr std::string_view kRankInRun = R"(  const int64 end = minimum(start + run, row_end);
  int64 rank = start;
  for (int64 other = start; other < end; ++other) {
    rank += keys[other] < key || (keys[other] == key && other < element);
  }
  sorted_keys[rank] = key;
  sorted_positions[rank] = int32(element - row);
)";

// Of equal keys, those of the left run go first.
constexpr std::string_view kMergeRuns = R"(  const bool is_left = (start - row) / run % 2 == 0;
  const int64 sibling = is_left ? minimum(start + run, row_end) : start - run;
  int64 low = sibling;
  int64 high = minimum(sibling + run, row_end);
  while (low < high) {
    const int64 middle = (low + high) / 2;
    if (is_left ? keys[middle] < key : keys[middle] <= key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const int64 rank = (is_left ? element : element - run) + (low - sibling);
  sorted_keys[rank] = key;
  sorted_positions[rank] = positions[element];
)";

// Negative floats order by their inverted bits. Both zeros are one key, and so are all NaNs.
constexpr std::string_view kFloatKey =
    R"(  const uint64 bits = __double_as_longlong(value == 0 ? 0.0 : value);
  const uint64 ordered = value < 0 ? ~bits : bits | 1ull << 63;
  const uint64 key = value != value ? ~0ull : ordered;
)";

Function key_function(const ArgSort& sort) {
  Code code;
  code.paste(kFindElement);
  if (is_float(sort.dtype)) {
    code.line("const float64 value = ",
              cast_expression("values[element]", sort.dtype, DType::Float64), ";");
    code.paste(kFloatKey);
  } else {
    code.line("const uint64 key = uint64(values[element])",
              is_unsigned(sort.dtype) ? "" : " ^ 1ull << 63", ";");
  }
  code.line("keys[element] = ", sort.descending ? "~key" : "key", ";");
  return make_function("sort_keys", kUsualBlockSize,
                       {str("const ", sort.dtype, "* values"), "uint64* keys", "int64 count"},
                       code);
}

Function sorting_function(std::string_view label, std::string_view body) {
  Code code;
  code.paste(kFindElement);
  code.paste(kFindRun);
  code.paste(body);
  return make_function(label, kUsualBlockSize,
                       {"const uint64* keys", "const int32* positions", "uint64* sorted_keys",
                        "int32* sorted_positions", "int64 count", "int64 length", "int64 run"},
                       code);
}

}  // namespace

void add_key_sort(Recipe& recipe, Argument keys, Argument positions, int64_t rows, int64_t length) {
  const int64_t count = rows * length;
  Argument other_keys = recipe.reserve_scratch(count * 8);
  Argument other_positions = recipe.reserve_scratch(count * 4);
  const auto add_round = [&](Function function, int64_t run) {
    recipe.call(std::move(function), count,
                {keys, other_positions, other_keys, positions, Argument::number(count),
                 Argument::number(length), Argument::number(run)});
    std::swap(keys, other_keys);
    std::swap(positions, other_positions);
  };
  // The rounds write each array in turn, and the last must write the caller's.
  for (int64_t run = kFirstRun; run < length; run *= 2) {
    std::swap(positions, other_positions);
  }
  add_round(sorting_function("sort_runs", kRankInRun), kFirstRun);
  for (int64_t run = kFirstRun; run < length; run *= 2) {
    add_round(sorting_function("merge_runs", kMergeRuns), run);
  }
}

void add_calls(Recipe& recipe, const ArgSort& sort, Arguments buffers) {
  const int64_t count = sort.rows * sort.length;
  const Argument keys = recipe.reserve_scratch(count * 8);
  recipe.call(key_function(sort), count, {buffers[0], keys, Argument::number(count)});
  add_key_sort(recipe, keys, buffers[1], sort.rows, sort.length);
}

}  // namespace graphrun::cuda
