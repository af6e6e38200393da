#include "engine/runtime/queue.h"

#include <algorithm>

#include "kernels/support/error.h"

namespace graphrun {

void Queue::require_open() const {
  if (is_closed_) {
    fail("the queue '", name_, "' is closed");
  }
}

// The elements may all share one buffer, and then this is all that they take.
void Queue::count_overhead() {
  constexpr int64_t kBytesPerList = 48;
  const int64_t lists = std::ssize(elements_) + 2 * std::ssize(readings_);
  overhead_.resize(lists * (kBytesPerList + std::ssize(element_) * int64_t{sizeof(Buffer)}));
}

void Queue::put(std::span<Buffer> tensors) {
  if (size() == capacity_ && capacity_ != 0) {
    fail("the queue '", name_, "' is full, with ", counted(capacity_, "element"),
         "; pop one first, or raise its size");
  }
  elements_.emplace_back(tensors.begin(), tensors.end());
  count_overhead();
}

void Queue::get(std::span<Buffer> tensors) const {
  if (size() == 0) {
    fail("the queue '", name_, "' is empty");
  }
  std::ranges::copy(elements_.front(), tensors.begin());
}

void Queue::pop(std::span<Buffer> tensors) {
  get(tensors);
  elements_.pop_front();
  count_overhead();
}

int64_t Queue::size() const {
  require_open();
  return std::ssize(elements_);
}

void Queue::clear() {
  require_open();
  elements_.clear();
  count_overhead();
}

void Queue::close() {
  clear();
  is_closed_ = true;
}

}  // namespace graphrun
