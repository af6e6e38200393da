#include "kernels/tensor/memory.h"

#include <sys/mman.h>

#include <atomic>
#include <cmath>
#include <cstdlib>

#include "kernels/support/error.h"
#include "kernels/support/host_limits.h"
#include "kernels/tensor/shape.h"

namespace graphrun {
namespace {

constexpr int64_t kAlignment = 64;
constexpr int64_t kPage = 4096;
constexpr int64_t kHugePage = 2 << 20;
// Small runs stay below this, and so never pay for reading the cgroup files.
constexpr int64_t kAlwaysAvailable = 16 << 20;
// What a small buffer takes beyond its bytes: the slack, and the records of those who hold it.
constexpr int64_t kSmallBufferOverhead = kReadSlack + 256;
// So much overhead is part of the program itself, and leaves the whole limit to the tensors.
constexpr int64_t kFreeOverhead = 4 << 20;

std::atomic<int64_t> chosen_limit = 0;
std::atomic<int64_t> outstanding = 0;
std::atomic<int64_t> overhead = 0;
std::atomic<int64_t> peak = 0;

void require_room(int64_t bytes) {
  const int64_t held = outstanding + std::max<int64_t>(overhead - kFreeOverhead, 0);
  const bool is_small = chosen_limit == 0 && bytes < kAlwaysAvailable - held;
  if (!is_small && bytes > host_memory_limit() - held) {
    throw MachineError(str("out of memory: ", bytes_text(bytes), " more is needed, with ",
                           bytes_text(held), " in use and a limit of ",
                           bytes_text(host_memory_limit())));
  }
}

void reserve(int64_t bytes) {
  require_room(bytes);
  const int64_t total = outstanding += bytes;
  int64_t seen = peak;
  while (seen < total && !peak.compare_exchange_weak(seen, total)) {
  }
}

[[noreturn]] void refuse(int64_t bytes) {
  outstanding -= bytes;
  throw MachineError(str("out of memory: the system refused ", bytes_text(bytes)));
}

Buffer allocate_small(int64_t bytes) {
  void* start = std::aligned_alloc(kAlignment, round_up(bytes + kReadSlack, kAlignment));
  if (start == nullptr) {
    refuse(bytes);
  }
  overhead += kSmallBufferOverhead;
  return {static_cast<std::byte*>(start), [bytes](std::byte* data) {
            std::free(data);
            overhead -= kSmallBufferOverhead;
            outstanding -= bytes;
          }};
}

// Huge pages make the first touch ten times cheaper.
Buffer allocate_large(int64_t bytes) {
  // Buffers that start at the same place in a page evict each other from the first-level cache.
  static std::atomic<int64_t> allocations = 0;
  const int64_t stagger = allocations++ % 8 * (kPage + 512);
  const int64_t length = round_up(bytes + stagger + kReadSlack, kPage) + kHugePage;
  void* start = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) {
    refuse(bytes);
  }
  const auto address = reinterpret_cast<intptr_t>(start);
  std::byte* aligned = static_cast<std::byte*>(start) + (round_up(address, kHugePage) - address);
  madvise(aligned, length - kHugePage, MADV_HUGEPAGE);
  return {aligned + stagger, [=](std::byte*) {
            munmap(start, length);
            outstanding -= bytes;
          }};
}

}  // namespace

Buffer allocate_host(int64_t bytes) {
  reserve(bytes);
  return bytes < kHugePage ? allocate_small(bytes) : allocate_large(bytes);
}

HostOverhead& HostOverhead::operator=(const HostOverhead& other) {
  overhead += other.bytes_ - bytes_;
  bytes_ = other.bytes_;
  return *this;
}

HostOverhead::~HostOverhead() {
  overhead -= bytes_;
}

void HostOverhead::resize(int64_t bytes) {
  if (bytes > bytes_ && overhead > kFreeOverhead) {
    require_room(bytes - bytes_);
  }
  overhead += bytes - bytes_;
  bytes_ = bytes;
}

int64_t host_memory_limit() {
  if (chosen_limit > 0) {
    return chosen_limit;
  }
  static const int64_t machine_limit = usable_memory();
  return machine_limit;
}

void set_host_memory_limit(int64_t bytes) {
  chosen_limit = bytes;
}

int64_t peak_host_bytes() {
  return peak;
}

std::string bytes_text(int64_t bytes) {
  if (bytes < 1024) {
    return str(bytes, " B");
  }
  auto size = static_cast<double>(bytes) / 1024;
  std::string_view prefixes = "KMGTPE";
  while (size >= 1024) {
    size /= 1024;
    prefixes.remove_prefix(1);
  }
  return str(std::round(size * 10) / 10, " ", prefixes.front(), "iB");
}

}  // namespace graphrun
