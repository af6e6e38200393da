// The emulated GPU's memory. A device address is a host address with a mark in its top bits, so
// host code that follows one crashes, as it would with a real GPU.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace graphrun::cuda::emulator {

// Filled with bytes of 0xff, unless it is very large. Returns 0 if there is no room.
uint64_t allocate_memory(int64_t bytes);
void free_memory(uint64_t address);

bool is_device_address(uint64_t address);

// All of the allocation that holds `address`.
std::span<std::byte> allocation_at(uint64_t address);

// Where these bytes are on the host. They must lie in one allocation.
std::byte* host_address(uint64_t address, int64_t bytes);

template <typename T>
T* host_elements(const T* address, int64_t count) {
  const auto number = reinterpret_cast<uint64_t>(address);
  return reinterpret_cast<T*>(host_address(number, count * static_cast<int64_t>(sizeof(T))));
}

}  // namespace graphrun::cuda::emulator
