#pragma once

#include <functional>
#include <memory>

#include "kernels/tensor/memory.h"

namespace graphrun {

// Keeps released buffers for the next request of their size, so that steady runs allocate
// nothing. Buffers may outlive the pool.
class BufferPool {
 public:
  // `source` gives fresh memory, or throws MachineError.
  explicit BufferPool(std::function<Buffer(int64_t bytes)> source);
  ~BufferPool();
  BufferPool(const BufferPool&) = delete;
  BufferPool& operator=(const BufferPool&) = delete;

  Buffer acquire(int64_t bytes);

 private:
  struct Shelves;

  Buffer fresh(int64_t bytes);

  std::function<Buffer(int64_t)> source_;
  std::shared_ptr<Shelves> shelves_;
};

}  // namespace graphrun
