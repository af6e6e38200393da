// Deals numbered jobs out to the ranks in turn, and hands the results to rank 0 in order.
#pragma once

#include <deque>
#include <functional>

#include "engine/ranks/ranks.h"
#include "engine/ranks/serialising.h"

namespace graphrun {

// No rank waits for another while it has jobs left. A failure shows after the results of the jobs
// before it, as it would in one process.
template <typename Result>
class SharedJobs {
 public:
  using Take = std::function<void(int64_t job, Result result)>;

  SharedJobs(Ranks& ranks, int64_t count, Take take)
      : ranks_(ranks), count_(count), take_(std::move(take)) {
    require_same_on_all(ranks, counted(count, "job"));
  }

  // Calls work(job) for each of this rank's jobs.
  template <typename Work>
  void run_each(Work work) {
    run([&] {
      for (int64_t index = 0; index < own_count(); ++index) {
        deliver(work(own_job(index)));
      }
    });
  }

  // `work` delivers the result of each of this rank's jobs, in order.
  void run(const std::function<void()>& work) {
    try {
      work();
    } catch (...) {
      if (!is_taking_) {
        take_until(std::min(own_job(delivered_), count_), true);
      }
      throw;
    }
    take_until(count_, true);
  }

  int64_t own_count() const { return divide_up(count_ - ranks_.rank(), ranks_.count()); }
  int64_t own_job(int64_t index) const { return ranks_.rank() + index * ranks_.count(); }

  void deliver(Result result) {
    ++delivered_;
    if (ranks_.is_first()) {
      own_results_.push_back(std::move(result));
      take_until(std::min(own_job(delivered_), count_), false);
    } else {
      ranks_.post(packed(result));
    }
  }

 private:
  void take_until(int64_t end, bool waits) {
    is_taking_ = true;
    for (; ranks_.is_first() && taken_ < end; ++taken_) {
      const auto owner = static_cast<int>(taken_ % ranks_.count());
      if (owner == 0) {
        take_(taken_, std::move(own_results_.front()));
        own_results_.pop_front();
      } else if (const std::optional<std::string> letter = ranks_.collect(owner, waits)) {
        take_(taken_, unpacked<Result>(*letter));
      } else {
        break;
      }
    }
    is_taking_ = false;
  }

  Ranks& ranks_;
  int64_t count_;
  Take take_;
  std::deque<Result> own_results_;
  int64_t delivered_ = 0;
  int64_t taken_ = 0;
  bool is_taking_ = false;  // it stays set if taking throws
};

// On rank 0, the value of each rank; on the others, nothing.
template <typename T>
std::vector<T> gathered(Ranks& ranks, const T& own) {
  std::vector<T> all;
  SharedJobs<T>(ranks, ranks.count(), [&](int64_t, T value) {
    all.push_back(std::move(value));
  }).run_each([&](int64_t) { return own; });
  return all;
}

// Gives every rank the value that rank 0 has.
template <typename T>
void copy_from_first(Ranks& ranks, T& value) {
  if (ranks.count() == 1) {
    return;
  }
  std::string bytes = ranks.is_first() ? packed(value) : "";
  ranks.copy_from_first(bytes);
  if (!ranks.is_first()) {
    value = unpacked<T>(bytes);
  }
}

}  // namespace graphrun
