// What plans need while they are compiled and run: the device, the queues and the counters.
#pragma once

#include <unordered_map>

#include "engine/graph/graph.h"
#include "engine/graph/print.h"
#include "engine/passes/passes.h"
#include "engine/primitives/host.h"
#include "engine/runtime/queue.h"
#include "engine/session.h"

namespace graphrun {

class Call;
class Plan;

class Runtime {
 public:
  Runtime(std::shared_ptr<Device> device, const SessionOptions& options)
      : device_(std::move(device)), options_(options) {}

  Device& device() const { return *device_; }
  const std::shared_ptr<Device>& shared_device() const { return device_; }
  const Observers& observers() const { return options_.observers; }
  Stats& stats() { return stats_; }
  std::vector<Queue>& queues() { return queues_; }
  Queue& queue(int index) { return queues_[index]; }

  // Runs the passes, and plans the result.
  std::shared_ptr<const Plan> compile(const Graph& graph, bool is_operator);
  void label_next_graph(GraphLabels labels) { next_labels_ = std::move(labels); }
  std::unique_ptr<Executable> prepare(const Kernel& kernel);

  // An equal one that is in use already, or else this; so all plans share one packed weight.
  FixedPtr shared(const FixedPtr& fixed);

  // A primitive that a rule emitted outside any operator, as a cached call of its own.
  PrimitivePtr lone_call(const PrimitivePtr& primitive, const Types& inputs);
  // Counts an eager call as a hit or a miss of the primitive cache.
  void count_lookup(const Call& call);

  // A bool or int64 scalar on the device.
  int64_t read_number(const TensorType& type, const Buffer& buffer);
  // Throws the error for a fault, at the statement that it stems from.
  [[noreturn]] void report(const IndexFault& fault) const;
  void tell(const std::string& line) const;

  void check_deadline() const {
    if (options_.deadline && std::chrono::steady_clock::now() > *options_.deadline) {
      throw MachineError("timed out: the run took longer than --timeout allows");
    }
  }

 private:
  std::shared_ptr<Device> device_;
  const SessionOptions& options_;
  Stats stats_;
  GraphLabels next_labels_;
  std::vector<Queue> queues_;
  std::vector<IndexCheck> index_checks_;
  std::unordered_map<std::string, PrimitivePtr> lone_calls_;
  std::unordered_map<std::string, std::weak_ptr<const Fixed>> fixed_values_;
};

}  // namespace graphrun
