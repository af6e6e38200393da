#include "kernels/cpu/base/thread_pool.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "kernels/support/error.h"
#include "kernels/support/host_limits.h"
#include "kernels/tensor/shape.h"

namespace graphrun::cpu {
namespace {

constexpr int64_t kTasksPerThread = 32;
// Waking a sleeper takes longer than most gaps between two kernels.
constexpr std::chrono::microseconds kSpinTime(300);

void pause() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

// Whether the condition came true within kSpinTime.
template <typename Condition>
bool spin_until(Condition is_met) {
  const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
  do {
    for (int spin = 0; spin < 32; ++spin) {
      if (is_met()) {
        return true;
      }
      pause();
    }
  } while (std::chrono::steady_clock::now() < deadline);
  return false;
}

}  // namespace

ThreadPool::ThreadPool(int threads) : size_(threads), scratch_(1) {}

ThreadPool::~ThreadPool() {
  is_stopping_ = true;
  ++jobs_begun_;
  jobs_begun_.notify_all();
  for (std::thread& worker : workers_) {
    worker.join();
  }
}

int ThreadPool::size() {
  if (size_ == 0) {
    size_ = usable_cores();
  }
  return size_;
}

void ThreadPool::reserve_scratch(int64_t bytes) {
  if (bytes <= scratch_bytes_) {
    return;
  }
  for (Buffer& scratch : scratch_) {
    scratch = allocate_host(bytes);
  }
  scratch_bytes_ = bytes;
}

void ThreadPool::reserve_common(int64_t bytes) {
  if (bytes > common_bytes_) {
    common_ = allocate_host(bytes);
    common_bytes_ = bytes;
  }
}

void ThreadPool::start_workers() {
  if (shares_.empty()) {
    shares_ = std::vector<Share>(size_);
  }
  while (std::ssize(scratch_) < size_) {
    scratch_.push_back(allocate_host(scratch_bytes_));
  }
  try {
    while (std::ssize(workers_) + 1 < size_) {
      workers_.emplace_back(&ThreadPool::serve, this, static_cast<int>(workers_.size()) + 1);
    }
  } catch (const std::system_error& error) {
    throw MachineError(str("cannot start ", size_, " threads: ", error.what()));
  }
}

void ThreadPool::share(const Job& job, int64_t cost) {
  start_workers();
  job_ = job;
  job_.tasks =
      std::min({job.count, size_ * kTasksPerThread, job.count * cost / (kWorthSharing / 4)});
  unfinished_ = static_cast<int32_t>(job_.tasks);
  const auto first_task = [this, tasks = job_.tasks](int thread) {
    return static_cast<int32_t>(divide_up(tasks * thread, size_));
  };
  for (int thread = 0; thread < size_; ++thread) {
    shares_[thread].left.store({first_task(thread), first_task(thread + 1)},
                               std::memory_order_release);
  }
  ++jobs_begun_;
  jobs_begun_.notify_all();
  run_tasks(0);
  while (!spin_until([&] { return unfinished_ == 0; })) {
    std::this_thread::yield();
  }
  if (failure_) {
    std::rethrow_exception(std::exchange(failure_, nullptr));
  }
}

void ThreadPool::serve(int thread) {
  for (uint32_t seen = jobs_begun_; !is_stopping_; seen = jobs_begun_) {
    run_tasks(thread);
    if (!spin_until([&] { return jobs_begun_ != seen; })) {
      jobs_begun_.wait(seen);
    }
  }
}

std::optional<int32_t> ThreadPool::Share::take(bool is_owner) {
  for (Range seen = left; seen.begin < seen.end;) {
    const Range rest = is_owner ? Range{seen.begin + 1, seen.end} : Range{seen.begin, seen.end - 1};
    if (left.compare_exchange_weak(seen, rest)) {
      return is_owner ? seen.begin : rest.end;
    }
  }
  return std::nullopt;
}

void ThreadPool::run_tasks(int thread) {
  for (int distance = 0; distance < size_; ++distance) {
    Share& share = shares_[(thread + distance) % size_];
    int32_t done = 0;
    while (const std::optional<int32_t> task = share.take(distance == 0)) {
      run_task(*task, thread);
      ++done;
    }
    if (done > 0) {
      unfinished_ -= done;
    }
  }
}

// The job cannot end, and so cannot change, while this task is unfinished.
void ThreadPool::run_task(int32_t task, int thread) {
  try {
    job_.run_range(job_.context, job_.count * task / job_.tasks,
                   job_.count * (task + 1) / job_.tasks, scratch_[thread].get());
  } catch (...) {
    const std::scoped_lock lock(failure_mutex_);
    if (!failure_ || task < failed_task_) {
      failure_ = std::current_exception();
      failed_task_ = task;
    }
  }
}

}  // namespace graphrun::cpu
