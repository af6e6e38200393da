// What the devices that compute in host memory share.
#pragma once

#include <cstring>

#include "kernels/device/buffer_pool.h"
#include "kernels/device/device.h"

namespace graphrun {

class HostExecutable : public Executable {
 public:
  virtual void run(std::span<void* const> buffers) const = 0;
};

class HostDevice : public Device {
 public:
  void run(std::span<const Launch> launches) override {
    for (const Launch& launch : launches) {
      static_cast<const HostExecutable*>(launch.kernel)->run(launch.buffers);
    }
  }

  Buffer allocate(int64_t bytes) override { return pool_.acquire(bytes); }
  Buffer upload(const Tensor& tensor) override { return tensor.buffer(); }
  Tensor download(const TensorType& type, const Buffer& buffer) override { return {type, buffer}; }

  void copy(void* target, const void* source, int64_t bytes) override {
    std::memcpy(target, source, bytes);
  }

  int64_t peak_bytes() const override { return peak_host_bytes(); }

 private:
  BufferPool pool_{allocate_host};
};

}  // namespace graphrun
