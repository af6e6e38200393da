// What this process may use of the machine, by affinity and by its cgroup (version 1 or 2).
#pragma once

#include <cstdint>

namespace graphrun {

int usable_cores();
int64_t usable_memory();

}  // namespace graphrun
