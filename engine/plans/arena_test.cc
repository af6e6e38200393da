#include "engine/plans/arena.h"

#include "kernels/testing/matchers.h"
#include "kernels/testing/sample_dice.h"

namespace graphrun {
namespace {

TEST_CASE("live temporaries never overlap, and freed neighbours merge") {
  Dice dice(1);
  ArenaLayout arena;
  std::map<int64_t, int64_t> live;
  for (int turn = 0; turn < 2000; ++turn) {
    if (!live.empty() && dice.one_in(2)) {
      const auto victim = std::next(live.begin(), dice.between(0, std::ssize(live) - 1));
      arena.give_back(victim->first, victim->second);
      live.erase(victim);
      continue;
    }
    const int64_t bytes = dice.between(1, 5000);
    const auto [entry, is_new] = live.emplace(arena.take(bytes), bytes);
    const int64_t next_start =
        std::next(entry) == live.end() ? arena.size() : std::next(entry)->first;
    const int64_t last_end =
        entry == live.begin() ? 0 : std::prev(entry)->first + std::prev(entry)->second;
    REQUIRE((is_new && last_end <= entry->first && entry->first + bytes <= next_start));
  }
  for (const auto& [offset, bytes] : live) {
    arena.give_back(offset, bytes);
  }
  CHECK(arena.take(arena.size()) == 0);
}

}  // namespace
}  // namespace graphrun
