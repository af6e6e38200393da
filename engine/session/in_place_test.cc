// Updates happen in place, and values are freed after their last use.
#include "engine/testing/testing.h"
#include "format/syntax/parser.h"
#include "kernels/device/kernel_cost.h"
#include "kernels/device/plain_device.h"
#include "kernels/testing/matchers.h"

namespace graphrun {
namespace {

// Counts the memory that a device is asked for.
class MeteredDevice final : public PlainDevice {
 public:
  MeteredDevice() : PlainDevice(open_device("cpu")) {}

  int64_t allocated_bytes = 0;
  int64_t copied_bytes = 0;

  void copy(void* target, const void* source, int64_t bytes) override {
    copied_bytes += bytes;
    PlainDevice::copy(target, source, bytes);
  }

  Buffer allocate(int64_t bytes) override {
    allocated_bytes += bytes;
    return PlainDevice::allocate(bytes);
  }
};

TEST_CASE("a row update in a loop does not copy the tensor at each turn") {
  const bool fusion = GENERATE(true, false);
  const auto device = std::make_shared<MeteredDevice>();
  const auto session = session_for(R"(
inputs: {x: {shape: [1000, 250], init: ones}, n: 100}
nodes:
  - i, total = 0, 0.0
  - while: i < n
    do:
      - row = x[i]
      - if: i % 2 == 0
        then: ['x = InplaceUpdate(x, row[none] + 1, i + 1)']
      - total = total + ReduceSum(row)
      - i = i + 1
outputs: [x, total]
)",
                                   {.fusion = fusion}, device);
  session->step();
  CHECK(session->outputs()[1].value.at(0) == Scalar(150.0 * 250));
  CHECK(device->allocated_bytes < 2'000'000);
}

TEST_CASE("rows of a parameter change in place, even where they come from the parameter") {
  const auto device = std::make_shared<MeteredDevice>();
  const auto session = session_for(R"(
params: {w: {dtype: float16, shape: [1000, 250], init: ones}}
nodes:
  - Assign(w, InplaceAdd(w, w[:2], [5, 5]))
outputs: {y: "w[5, 0]"}
)",
                                   {.fusion = GENERATE(true, false)}, device);
  session->step();
  device->allocated_bytes = 0;
  session->step();
  CHECK(session->outputs()[0].value.at(0) == Scalar(5.0));
  CHECK(device->allocated_bytes < 50'000);
}

TEST_CASE("the gradients of many rows are gathered in one buffer") {
  const auto device = std::make_shared<MeteredDevice>();
  const auto session = session_for(R"(
inputs: {x: {shape: [200, 250], init: ones}}
functions:
  f: {inputs: [x], outputs: ['AddN([ReduceSum(x[i] * x[i:i + 1]) for i in range(200)])']}
outputs: {y: grad(f)(x)}
)",
                                   {}, device);
  session->step();
  CHECK(same_bits(session->outputs()[0].value, Tensor::filled({DType::Float32, {200, 250}}, 2.0)));
  CHECK(device->allocated_bytes < 1'000'000);
}

TEST_CASE("parameters are updated in place") {
  const auto device = std::make_shared<MeteredDevice>();
  const auto session = session_for(R"(
params:
  w: {shape: [100000], init: ones}
  m: {shape: [100000], init: ones}
nodes:
  - Assign(m, 0.5 * m + w)
  - AssignSub(w, 0.1 * m)
outputs: {first: "w[0]"}
)",
                                   {}, device);
  session->step();
  device->allocated_bytes = 0;
  session->step();
  CHECK(device->allocated_bytes == sizeof(float));
}

TEST_CASE("a loop over the rows of a table moves bytes in proportion to their number") {
  const std::string name =
      GENERATE("fill", "fill_gradient", "read_gradient", "look_up_gradient", "recurrence_gradient");
  const SessionOptions way = GENERATE(SessionOptions{}, SessionOptions{.fusion = false},
                                      SessionOptions{.mode = Mode::Pynative});
  INFO(name << (way.mode == Mode::Graph ? " as a graph" : "") << (way.fusion ? "" : ", unfused"));
  const auto bytes_for = [&](const std::string& rows) {
    SessionOptions options = way;
    options.settings.constants = {{"n", parse_formula(rows).expression}};
    double computed_bytes = 0;
    options.observers.on_launch = [&](const LaunchRecord& launch) {
      computed_bytes += cost_of(*launch.kernel).bytes;
    };
    const auto device = std::make_shared<MeteredDevice>();
    Session session(load_model(str(GRAPHRUN_SOURCE_DIR, "/testdata/loops/", name, ".yaml")), device,
                    options);
    session.set_inputs({});
    session.step();
    return computed_bytes + static_cast<double>(device->copied_bytes);
  };
  CHECK(bytes_for("512") <= 9 * bytes_for("64"));
}

// Counts the buffers that are in use.
class CountingDevice : public PlainDevice {
 public:
  CountingDevice() : PlainDevice(open_device("cpu")) {}

  int most_large_buffers = 0;

  Buffer allocate(int64_t bytes) override {
    Buffer buffer = PlainDevice::allocate(bytes);
    std::erase_if(large_, [](const auto& earlier) { return earlier.expired(); });
    if (bytes > 1000) {
      large_.push_back(buffer);
    }
    most_large_buffers = std::max(most_large_buffers, static_cast<int>(large_.size()));
    return buffer;
  }

 private:
  std::vector<std::weak_ptr<std::byte>> large_;
};

TEST_CASE("pynative mode frees a value after its last use, whichever way the run goes") {
  const auto device = std::make_shared<CountingDevice>();
  const auto session = session_for(R"(
constants: {shape: [1000]}
functions:
  ignore: {inputs: [unread], outputs: [Ones(shape)]}
nodes:
  - never_read = Ones(shape)
  - a = Ones(shape)
  - {if: 1 > 2, then: [total = ReduceSum(a)], else: [total = 0.0]}
  - b = Ones(shape)
  - {for: i, in: range(2), do: [total = total + ReduceSum(b)]}
  - c = Ones(shape)
  - {while: total < 3000, do: [total = total + ReduceSum(c)]}
  - d = Ones(shape)
  - total = total + AddN([ReduceSum(d) for i in range(2)])
  - e = Ones(shape)
  - total = ReduceSum(e) if 1 > 2 else total
  - f = ignore(Ones(shape))
  - g = f + 1
  - h = g + 1
outputs: {y: total + ReduceSum(h)}
)",
                                   {.mode = Mode::Pynative}, device);
  session->step();
  CHECK(session->outputs()[0].value.at(0) == Scalar(8000.0));
  CHECK(device->most_large_buffers == 1);
}

}  // namespace
}  // namespace graphrun
