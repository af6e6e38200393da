// Runs independent jobs on several threads, and hands their results back in order.
#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

#include "cli/process/process.h"

namespace graphrun::cli {

// Each thread calls make_worker() once, and the result of that with the numbers of its jobs.
// take(number, result) is called on this thread. If anything throws, no further job starts.
template <typename MakeWorker, typename Take>
void run_in_order(size_t job_count, size_t thread_count, MakeWorker make_worker, Take take) {
  if (thread_count <= 1) {
    auto work = make_worker();
    for (size_t job = 0; job < job_count; ++job) {
      take(job, work(job));
    }
    return;
  }
  enlarge_thread_stacks();
  std::vector<std::promise<decltype(make_worker()(0))>> promises(job_count);
  std::atomic<size_t> next_job = 0;
  const auto serve = [&](const std::stop_token& stop) {
    auto work = make_worker();
    for (size_t job = next_job++; job < job_count && !stop.stop_requested(); job = next_job++) {
      try {
        promises[job].set_value(work(job));
      } catch (...) {
        promises[job].set_exception(std::current_exception());
      }
    }
  };
  std::vector<std::jthread> threads;
  while (threads.size() < std::min(thread_count, job_count)) {
    threads.emplace_back(serve);
  }
  for (size_t job = 0; job < job_count; ++job) {
    take(job, promises[job].get_future().get());
  }
}

}  // namespace graphrun::cli
