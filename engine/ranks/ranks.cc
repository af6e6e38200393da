#include "engine/ranks/ranks.h"

#include "kernels/support/error.h"

namespace graphrun {

Ranks& lone_rank() {
  static Ranks alone;
  return alone;
}

void require_same_on_all(Ranks& ranks, const std::string& facts) {
  std::string first = facts;
  ranks.copy_from_first(first);
  if (first != facts) {
    fail("the ranks disagree: rank 0 has ", first, ", but rank ", ranks.rank(), " has ", facts,
         "; all need the same files");
  }
}

}  // namespace graphrun
