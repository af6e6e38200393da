// What the MPI module offers the program that loads it.
#pragma once

#include "engine/ranks/ranks.h"

namespace graphrun::cli {

// Of the ranks on one host.
struct HostPlace {
  int rank = 0;
  int count = 1;
  int sharing_cores = 1;  // those that may run on a core of this rank's, itself included
};

class Job : public Ranks {
 public:
  virtual HostPlace host_place() const = 0;

  // Waits for all ranks, and leaves MPI.
  virtual void finish() = 0;
  // Sends the report to rank 0, which throws it and ends the job. Returns if that takes too long.
  virtual void report_failure(int exit_code, const std::string& report) = 0;
  // Ends every rank.
  [[noreturn]] virtual void abort(int exit_code) = 0;
};

// The module's one exported symbol. The job lives as long as the process.
using JoinJob = Job* (*)();
inline constexpr const char* kJoinJobSymbol = "graphrun_join_job";

}  // namespace graphrun::cli
