#include "engine/runtime/runtime.h"

#include <utility>

#include "engine/primitives/call.h"
#include "engine/primitives/fixed.h"
#include "engine/runtime/plan.h"
#include "kernels/tensor/lists.h"

namespace graphrun {

std::shared_ptr<const Plan> Runtime::compile(const Graph& graph, bool is_operator) {
  const GraphLabels labels = std::exchange(next_labels_, {});
  const auto after = [&](const std::string& pass, const Graph& result) {
    check_deadline();
    if (options_.verify_passes) {
      verify(result);
    }
    if (options_.observers.on_graph && !is_operator) {
      options_.observers.on_graph(pass, graph_text(result) + "\n",
                                  graph_dot(result, labels) + "\n");
    }
  };
  const bool optimises = !device_->is_reference();
  const bool inlines_operators = is_operator || (options_.fusion && optimises);
  after("recorded", graph);
  Graph current = flatten(graph, inlines_operators, *device_);
  after("flattened", current);
  if (optimises) {
    current = simplify(put_channels_last(std::move(current), *device_));
    after("simplified", current);
    current = pass_fixed_values_on(precompute(std::move(current), *this));
  }
  current = remove_dead_code(std::move(current));
  after("pruned", current);
  current = fuse(current, *device_, index_checks_);
  current = pack_weights(attach_epilogues(std::move(current), *device_), *this);
  after("fused", current);
  return std::make_shared<const Plan>(make_plan(current, *this));
}

std::unique_ptr<Executable> Runtime::prepare(const Kernel& kernel) {
  check_deadline();
  if (options_.observers.on_kernel) {
    options_.observers.on_kernel(kernel);
  }
  return device_->prepare(kernel);
}

FixedPtr Runtime::shared(const FixedPtr& fixed) {
  std::weak_ptr<const Fixed>& known = fixed_values_[fixed->text()];
  if (known.expired()) {
    known = fixed;
  }
  return known.lock();
}

PrimitivePtr Runtime::lone_call(const PrimitivePtr& primitive, const Types& inputs) {
  const std::string key = str(primitive->text(), " of ", join(inputs));
  constexpr size_t kMostKept = 8192;
  if (lone_calls_.size() > kMostKept) {
    lone_calls_.clear();
  }
  if (!lone_calls_.contains(key)) {
    GraphWriter writer;
    const ValueIds operands =
        each(inputs, [&](const TensorType& type) { return writer.add_input(type); });
    Graph graph = writer.finish(writer.add(primitive, operands, nullptr));
    lone_calls_[key] =
        std::make_shared<Call>(primitive->text(), Call::Kind::Operator, std::move(graph));
  }
  return lone_calls_.at(key);
}

void Runtime::count_lookup(const Call& call) {
  if (call.is_operator()) {
    ++(call.body().is_compiled() ? stats_.cache_hits : stats_.cache_misses);
  }
}

int64_t Runtime::read_number(const TensorType& type, const Buffer& buffer) {
  return scalar_as<int64_t>(device_->download(type, buffer).at(0));
}

void Runtime::report(const IndexFault& fault) const {
  const IndexCheck& check = index_checks_.at(fault.tag());
  const bool was_shifted = check.is_shifted && fault.index() < 0;
  fail_from(check.origin,
            IndexFault(fault.index() + (was_shifted ? fault.size() : 0), fault.size(), 0).what());
}

void Runtime::tell(const std::string& line) const {
  if (options_.observers.on_message) {
    options_.observers.on_message(line);
  }
}

}  // namespace graphrun
