// Host memory for tensors, counted against one limit for the whole process.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace graphrun {

// Memory on the host or on a device. Whoever holds the only reference may write to it.
using Buffer = std::shared_ptr<std::byte>;

// Every host buffer, mapped files included, can be read this far past its end: vector code
// loads whole blocks, and ignores the lanes that it does not need.
inline constexpr int64_t kReadSlack = 512;

// Uninitialised and 64-byte aligned. Throws MachineError beyond the limit.
Buffer allocate_host(int64_t bytes);

// Memory that goes into keeping many tensors, as a queue or a tape does. It counts against the
// limit, but is no part of the peak.
class HostOverhead {
 public:
  HostOverhead() = default;
  HostOverhead(const HostOverhead& other) { resize(other.bytes_); }
  HostOverhead& operator=(const HostOverhead& other);
  ~HostOverhead();

  // Throws MachineError if growing passes the limit.
  void resize(int64_t bytes);

 private:
  int64_t bytes_ = 0;
};

// By default, what the machine or its cgroup allows.
int64_t host_memory_limit();
void set_host_memory_limit(int64_t bytes);

// The most that allocate_host has had outstanding.
int64_t peak_host_bytes();

// "1.5 MiB".
std::string bytes_text(int64_t bytes);

}  // namespace graphrun
