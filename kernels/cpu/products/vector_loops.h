// The inner loops of convolution and attention, other than products. All read whole vectors.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace graphrun::cpu {

struct Factors {
  const float* left;
  const float* right;
};

// Rows of `width` results. From one to the next, the left factors move on by `left_stride`.
struct ProductRows {
  std::span<const Factors> terms;
  int64_t left_stride;
  int64_t rows;
  int64_t width;
  float* results;
};

// One query's scores for a block of keys.
struct ScoreRow {
  float* scores;  // with room for a whole last vector
  int64_t count;
  int64_t visible;  // the first so many
  float scale;
  // Either may be null.
  const uint8_t* keeps;
  const float* adds;
};

// A softmax over the keys so far.
struct RunningSoftmax {
  float top;
  float total;
};

struct VectorLoops {
  int64_t lanes;

  // Each result is the sum of left[i] * right[i] over the terms.
  void (*sum_products)(const ProductRows& rows);

  // Winograd's three transforms, between places that lie `stride` apart. The first writes whole
  // vectors, the second gives one row of four places, and the last skips pixels that are null and
  // says whether all the others are finite.
  void (*transform_pixels)(const std::array<const float*, 16>& pixels, int64_t count, float* places,
                           int64_t stride);
  void (*transform_filters)(const float* taps, int64_t tap_stride, int64_t row, int64_t count,
                            float* places, int64_t stride);
  bool (*transform_sums)(const float* places, int64_t stride, int64_t count,
                         const std::array<float*, 4>& pixels);

  // Turns scores into weights, relative to the new top. Returns the factor for the earlier ones.
  float (*weigh_scores)(const ScoreRow& row, RunningSoftmax& softmax);
  void (*scale)(float* values, int64_t count, float factor);
};

// On the best instruction set of this machine.
VectorLoops vector_loops();

}  // namespace graphrun::cpu
