#pragma once

#include <deque>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "kernels/tensor/tensor.h"

namespace graphrun {

// First in, first out. Values are immutable, so holding a buffer is as good as copying it.
class Queue {
 public:
  // A capacity of 0 is no bound.
  Queue(std::string name, std::vector<TensorType> element, int64_t capacity)
      : name_(std::move(name)), element_(std::move(element)), capacity_(capacity) {}

  const std::string& name() const { return name_; }
  const std::vector<TensorType>& element() const { return element_; }
  bool is_closed() const { return is_closed_; }

  void put(std::span<Buffer> tensors);
  void get(std::span<Buffer> tensors) const;
  void pop(std::span<Buffer> tensors);
  int64_t size() const;
  void clear();
  void close();

  // Where the result of one read is kept for a derivative.
  std::vector<Buffer>& reading(int64_t ticket, int kind) { return readings_[{ticket, kind}]; }
  void forget_readings() {
    readings_.clear();
    count_overhead();
  }
  void reset() { *this = Queue(name_, element_, capacity_); }

 private:
  void require_open() const;
  void count_overhead();

  std::string name_;
  std::vector<TensorType> element_;
  int64_t capacity_;
  bool is_closed_ = false;
  std::deque<std::vector<Buffer>> elements_;
  std::map<std::pair<int64_t, int>, std::vector<Buffer>> readings_;
  HostOverhead overhead_;
};

}  // namespace graphrun
