#pragma once

#include <cstdint>
#include <map>
#include <set>

namespace graphrun {

// Lays out temporaries in one block of memory, as they come and go.
class ArenaLayout {
 public:
  // The offset of the smallest gap that is large enough.
  int64_t take(int64_t bytes);
  void give_back(int64_t offset, int64_t bytes);

  int64_t size() const { return size_; }

 private:
  void add_gap(int64_t offset, int64_t bytes);
  void remove_gap(int64_t offset);

  int64_t size_ = 0;
  std::map<int64_t, int64_t> gaps_;                // offset to size
  std::set<std::pair<int64_t, int64_t>> by_size_;  // size and offset
};

}  // namespace graphrun
