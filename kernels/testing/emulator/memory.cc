#include "kernels/testing/emulator/memory.h"

#include <cstring>

#include "kernels/testing/emulator/calls.h"

namespace graphrun::cuda::emulator {
namespace {

constexpr uint64_t kMark = uint64_t{0x40c0} << 48;
constexpr int64_t kAlignment = 256;
constexpr int64_t kLargestFilled = 64 << 20;

std::map<uint64_t, std::span<std::byte>> allocations;
int64_t used_bytes = 0;

}  // namespace

uint64_t allocate_memory(int64_t bytes) {
  require(bytes > 0, "an allocation of ", bytes, " bytes");
  if (bytes > kMemoryBytes - used_bytes) {
    return 0;
  }
  auto* start =
      static_cast<std::byte*>(std::aligned_alloc(kAlignment, round_up(bytes, kAlignment)));
  require(start != nullptr, "the host has no room for ", bytes_text(bytes));
  std::memset(start, 0xff, bytes <= kLargestFilled ? bytes : 0);
  const uint64_t address = reinterpret_cast<uint64_t>(start) | kMark;
  allocations[address] = {start, static_cast<size_t>(bytes)};
  used_bytes += bytes;
  ++counters().allocations;
  ++counters().live_objects;
  return address;
}

void free_memory(uint64_t address) {
  const auto freed = allocations.extract(address);
  require(!freed.empty(), "freeing what is not an allocation");
  used_bytes -= std::ssize(freed.mapped());
  --counters().live_objects;
  std::free(freed.mapped().data());
}

bool is_device_address(uint64_t address) {
  return address >> 48 == kMark >> 48;
}

std::span<std::byte> allocation_at(uint64_t address) {
  const auto after = allocations.upper_bound(address);
  require(after != allocations.begin(), "an address that is not on the device");
  const auto& [start, bytes] = *std::prev(after);
  require(address - start < bytes.size(), "an address outside every allocation");
  return bytes;
}

std::byte* host_address(uint64_t address, int64_t bytes) {
  const std::span<std::byte> allocation = allocation_at(address);
  const uint64_t offset = (address ^ kMark) - reinterpret_cast<uint64_t>(allocation.data());
  require(offset + bytes <= allocation.size(), bytes, " bytes at offset ", offset,
          " are outside an allocation of ", allocation.size());
  return allocation.data() + offset;
}

}  // namespace graphrun::cuda::emulator
