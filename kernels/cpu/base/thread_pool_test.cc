#include "kernels/cpu/base/thread_pool.h"

#include <algorithm>

#include "kernels/support/error.h"
#include "kernels/testing/matchers.h"

namespace graphrun::cpu {
namespace {

constexpr int64_t kCostly = 1 << 20;

TEST_CASE("each item runs once, job after job") {
  ThreadPool threads(4);
  std::vector<int> visits(997);
  for (int job = 0; job < 200; ++job) {
    threads.for_each(std::ssize(visits), kCostly,
                     [&](int64_t item, std::byte*) { ++visits[item]; });
  }
  CHECK(std::ranges::count(visits, 200) == 997);
}

TEST_CASE("the first failure is the one reported, and the pool goes on") {
  ThreadPool threads(4);
  const auto fail_from_300 = [](int64_t item, std::byte*) {
    if (item >= 300) {
      fail("item ", item);
    }
  };
  CHECK_THROWS_WITH(threads.for_each(1000, kCostly, fail_from_300), "item 300");
  CHECK_NOTHROW(threads.for_each(300, kCostly, fail_from_300));
}

}  // namespace
}  // namespace graphrun::cpu
