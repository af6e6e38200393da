// The MPI module: the one file that includes mpi.h. An error inside MPI ends the job by itself.
#include <mpi.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <climits>
#include <deque>
#include <thread>
#include <vector>

#include "cli/ranks/job.h"
#include "kernels/support/error.h"

namespace graphrun::cli {
namespace {

// A letter's tag is this, or else the exit code of the failure that it reports.
constexpr int kResultTag = 0;
// MPI counts in int.
constexpr size_t kLongestPiece = size_t{1} << 27;
// For rank 0 to finish the step or case that it is in.
constexpr std::chrono::seconds kPatienceAfterFailure(10);

// A long message moves only while both its ends look at it.
constexpr std::chrono::microseconds kNapWhileSending(50);
constexpr std::chrono::microseconds kNapWhileIdle(2000);

// MPI's own waits spin, and take the core from a rank that shares it. A nap here adds at most a
// sixteenth to the wait.
template <typename Condition>
void wait_until(Condition is_met, std::chrono::nanoseconds longest_nap = kNapWhileSending) {
  const auto start = std::chrono::steady_clock::now();
  while (!is_met()) {
    const std::chrono::nanoseconds nap = (std::chrono::steady_clock::now() - start) / 16;
    if (nap < kNapWhileSending) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::min(nap, longest_nap));
    }
  }
}

bool is_done(MPI_Request& request) {
  int done = 0;
  MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  return done != 0;
}

template <typename T, typename Work>
void in_pieces(std::span<T> values, Work work) {
  for (size_t start = 0; start < values.size(); start += kLongestPiece) {
    work(values.data() + start, static_cast<int>(std::min(kLongestPiece, values.size() - start)));
  }
}

HostPlace find_host_place() {
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  HostPlace place;
  MPI_Comm_rank(host, &place.rank);
  MPI_Comm_size(host, &place.count);
  cpu_set_t own{};
  sched_getaffinity(0, sizeof own, &own);
  std::vector<cpu_set_t> all(place.count);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, host);
  MPI_Comm_free(&host);
  const auto overlaps = [&](cpu_set_t other) {
    CPU_AND(&other, &other, &own);
    return CPU_COUNT(&other) > 0;
  };
  place.sharing_cores = std::max(static_cast<int>(std::ranges::count_if(all, overlaps)), 1);
  return place;
}

// On its way, until its request is done. It may not move meanwhile.
struct Letter {
  int tag;
  std::string bytes;
  MPI_Request request = MPI_REQUEST_NULL;
};

class MpiJob : public Job {
 public:
  MpiJob() {
    int threading = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &count_);
    host_place_ = find_host_place();
    inboxes_.resize(rank_ == 0 ? count_ : 0);
  }

  int rank() const override { return rank_; }
  int count() const override { return count_; }
  HostPlace host_place() const override { return host_place_; }

  void sum(std::span<float> values) override { sum_as(values, MPI_FLOAT); }
  void sum(std::span<double> values) override { sum_as(values, MPI_DOUBLE); }

  void copy_from_first(std::string& bytes) override {
    meet();
    uint64_t size = bytes.size();
    MPI_Bcast(&size, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    bytes.resize(size);
    in_pieces(std::span(bytes),
              [](char* piece, int count) { MPI_Bcast(piece, count, MPI_BYTE, 0, MPI_COMM_WORLD); });
  }

  void post(std::string letter) override {
    if (letter.size() > INT_MAX) {
      throw MachineError("one batch or case gives more than the 2 GiB that a rank can send");
    }
    send(kResultTag, std::move(letter));
  }

  std::optional<std::string> collect(int sender, bool waits) override {
    std::deque<Letter>& inbox = inboxes_[sender];
    const auto has_come = [&] {
      receive();
      return !inbox.empty() && is_done(inbox.front().request);
    };
    if (!waits && !has_come()) {
      return std::nullopt;
    }
    wait_until(has_come);
    throw_if_failure(inbox.front());
    std::string bytes = std::move(inbox.front().bytes);
    inbox.pop_front();
    return bytes;
  }

  void finish() override {
    meet();
    MPI_Finalize();
  }

  void report_failure(int exit_code, const std::string& report) override {
    send(exit_code, report);
    const auto end = std::chrono::steady_clock::now() + kPatienceAfterFailure;
    wait_until([&] {
      is_all_sent();
      return std::chrono::steady_clock::now() > end;
    });
  }

  [[noreturn]] void abort(int exit_code) override {
    MPI_Abort(MPI_COMM_WORLD, exit_code);
    _exit(exit_code);
  }

 private:
  template <typename T>
  void sum_as(std::span<T> values, MPI_Datatype type) {
    meet();
    in_pieces(values, [&](T* piece, int count) {
      MPI_Allreduce(MPI_IN_PLACE, piece, count, type, MPI_SUM, MPI_COMM_WORLD);
    });
  }

  // Comes before each collective, which would wait for a rank that has failed, deaf to its report.
  void meet() {
    wait_until([this] { return is_all_sent(); });
    MPI_Ibarrier(MPI_COMM_WORLD, &meeting_);
    const auto have_all_come = [this] {
      receive();
      // Nothing follows a failure.
      for (std::deque<Letter>& inbox : inboxes_) {
        if (!inbox.empty() && is_done(inbox.back().request)) {
          throw_if_failure(inbox.back());
        }
      }
      return is_done(meeting_);
    };
    wait_until(have_all_come, kNapWhileIdle);
  }

  static void throw_if_failure(const Letter& letter) {
    if (letter.tag != kResultTag) {
      throw RankFailure(letter.tag, letter.bytes);
    }
  }

  void send(int tag, std::string bytes) {
    Letter& letter = outbox_.emplace_back(Letter{tag, std::move(bytes)});
    MPI_Isend(letter.bytes.data(), static_cast<int>(letter.bytes.size()), MPI_BYTE, 0, tag,
              MPI_COMM_WORLD, &letter.request);
    is_all_sent();
  }

  bool is_all_sent() {
    while (!outbox_.empty() && is_done(outbox_.front().request)) {
      outbox_.pop_front();
    }
    return outbox_.empty();
  }

  // Starts on every letter that is announced.
  void receive() {
    while (is_first()) {
      int found = 0;
      MPI_Message message = MPI_MESSAGE_NULL;
      MPI_Status status;
      MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &message, &status);
      if (found == 0) {
        return;
      }
      int size = 0;
      MPI_Get_count(&status, MPI_BYTE, &size);
      Letter& letter =
          inboxes_[status.MPI_SOURCE].emplace_back(Letter{status.MPI_TAG, std::string(size, '\0')});
      MPI_Imrecv(letter.bytes.data(), size, MPI_BYTE, &message, &letter.request);
    }
  }

  int rank_ = 0;
  int count_ = 1;
  HostPlace host_place_;
  MPI_Request meeting_ = MPI_REQUEST_NULL;
  std::deque<Letter> outbox_;
  std::vector<std::deque<Letter>> inboxes_;  // on rank 0, by sender
};

}  // namespace

extern "C" Job* graphrun_join_job() {
  static MpiJob job;
  return &job;
}

}  // namespace graphrun::cli
