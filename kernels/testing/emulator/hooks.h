// How a kernel compiled for the host calls back into the emulator. Both sides include this.
#pragma once

namespace graphrun::cuda::emulator {

struct Hooks {
  unsigned thread;
  unsigned block;
  unsigned block_size;
  // The threads' stacks, whose accesses need no check.
  const char* stacks_begin;
  const char* stacks_end;

  void (*access)(const void* address, unsigned long bytes, bool is_write, bool is_aligned_type);
  void (*barrier)();
  unsigned long long (*shuffle)(unsigned long long value, unsigned source_lane);
  void (*fail)(const char* message);
  float (*float16_value)(unsigned short bits);
  unsigned short (*float16_bits)(float value);
};

// What each compiled library exports as `linkage`.
struct Linkage {
  const Hooks* hooks;
  const char* shared_begin;
  const char* shared_end;
};

}  // namespace graphrun::cuda::emulator
