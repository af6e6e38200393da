#pragma once

#include <chrono>
#include <utility>

namespace graphrun::cli {

inline double milliseconds_in(std::chrono::steady_clock::duration duration) {
  return std::chrono::duration<double, std::milli>(duration).count();
}

class Stopwatch {
 public:
  // Since the last lap.
  double lap_ms() {
    const auto previous = std::exchange(start_, std::chrono::steady_clock::now());
    return milliseconds_in(start_ - previous);
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace graphrun::cli
