#include "engine/plans/arena.h"

#include "kernels/device/device.h"

namespace graphrun {
namespace {

int64_t padded(int64_t bytes) {
  if (bytes > INT64_MAX / 4) {
    throw MachineError(str("out of memory: a temporary value needs ", bytes_text(bytes)));
  }
  return round_up(std::max<int64_t>(bytes, 1), kBufferAlignment);
}

}  // namespace

int64_t ArenaLayout::take(int64_t bytes) {
  bytes = padded(bytes);
  if (const auto fit = by_size_.lower_bound({bytes, 0}); fit != by_size_.end()) {
    const auto [room, offset] = *fit;
    remove_gap(offset);
    add_gap(offset + bytes, room - bytes);
    return offset;
  }
  int64_t offset = size_;
  if (!gaps_.empty() && gaps_.rbegin()->first + gaps_.rbegin()->second == size_) {
    offset = gaps_.rbegin()->first;
    remove_gap(offset);
  }
  size_ = padded(offset + bytes);
  return offset;
}

void ArenaLayout::give_back(int64_t offset, int64_t bytes) {
  int64_t end = offset + padded(bytes);
  if (const auto next = gaps_.find(end); next != gaps_.end()) {
    const int64_t start = end;
    end += next->second;
    remove_gap(start);
  }
  if (auto previous = gaps_.lower_bound(offset); previous != gaps_.begin()) {
    --previous;
    if (previous->first + previous->second == offset) {
      offset = previous->first;
      remove_gap(offset);
    }
  }
  add_gap(offset, end - offset);
}

void ArenaLayout::add_gap(int64_t offset, int64_t bytes) {
  if (bytes > 0) {
    gaps_[offset] = bytes;
    by_size_.insert({bytes, offset});
  }
}

void ArenaLayout::remove_gap(int64_t offset) {
  by_size_.erase({gaps_.at(offset), offset});
  gaps_.erase(offset);
}

}  // namespace graphrun
