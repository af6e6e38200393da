#include "engine/runtime/runtime.h"

#include "kernels/support/lists.h"

namespace graphrun {
namespace {

class LoneCall final : public HostPrimitive {
 public:
  explicit LoneCall(Graph graph)
      : HostPrimitive(graph.types_of(graph.inputs), graph.types_of(graph.outputs)),
        body_(std::move(graph)) {}

  std::string text() const override { return "call " + body_.graph().nodes[0].primitive->text(); }
  const Body* operator_body() const override { return &body_; }

  void run(Runtime& runtime, std::span<Buffer> inputs, std::span<Buffer> outputs) const override {
    body_.plan(runtime, true).run(runtime, inputs, outputs);
  }

 private:
  Body body_;
};

}  // namespace

std::unique_ptr<Executable> Runtime::prepare(const Kernel& kernel) {
  check_deadline();
  if (options_.observers.on_kernel) {
    options_.observers.on_kernel(kernel);
  }
  return device_->prepare(kernel);
}

PrimitivePtr Runtime::shared_primitive(const PrimitivePtr& primitive) {
  std::weak_ptr<const Primitive>& known = shared_[primitive->text()];
  if (known.expired()) {
    known = primitive;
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
    lone_calls_[key] = std::make_shared<LoneCall>(std::move(graph));
  }
  return lone_calls_.at(key);
}

int64_t Runtime::read_number(const TensorType& type, const Buffer& buffer) {
  return scalar_as<int64_t>(device_->download(type, buffer).at(0));
}

void Runtime::report(const IndexFault& fault) const {
  const IndexCheck& check = index_checks_.at(fault.tag());
  const bool was_shifted = check.is_shifted && fault.index() < 0;
  fail_from(check.origin,
            IndexFault(fault.index() + (was_shifted ? fault.size() : 0), fault.size(), 0));
}

void Runtime::tell(const std::string& line) const {
  if (options_.observers.on_message) {
    options_.observers.on_message(line);
  }
}

}  // namespace graphrun
