// The processes that share one command, as under mpirun. Rank 0 prints and writes.
#pragma once

#include <optional>
#include <span>
#include <stdexcept>
#include <string>

namespace graphrun {

// On rank 0, from any call that waits: another rank has failed, and what() is its whole report.
class RankFailure : public std::runtime_error {
 public:
  RankFailure(int exit_code, const std::string& report)
      : std::runtime_error(report), exit_code_(exit_code) {}

  int exit_code() const { return exit_code_; }

 private:
  int exit_code_;
};

// This class itself is a process that works alone. Only the main thread may use one.
class Ranks {
 public:
  virtual ~Ranks() = default;

  virtual int rank() const { return 0; }
  virtual int count() const { return 1; }
  bool is_first() const { return rank() == 0; }

  // Every rank calls these, in the same order, and gets the same result.
  virtual void sum(std::span<float> /*values*/) {}
  virtual void sum(std::span<double> /*values*/) {}
  virtual void copy_from_first(std::string& /*bytes*/) {}

  // Sends to rank 0, and does not wait.
  virtual void post(std::string /*letter*/) {}  // NOLINT(performance-unnecessary-value-param)
  // On rank 0: the next letter of another rank. Without `waits`, only if it has come.
  virtual std::optional<std::string> collect(int /*sender*/, bool /*waits*/) { return {}; }
};

Ranks& lone_rank();

// Ranks that see different files would wait for each other for ever. `facts` finishes the
// sentence "This rank has ...".
void require_same_on_all(Ranks& ranks, const std::string& facts);

}  // namespace graphrun
