#include "kernels/cuda/dnn.h"

#include <algorithm>
#include <climits>

namespace graphrun::cuda {
namespace {

using Result = Convolution::Result;

// Fixed choices that give the same bits at every run, as a timed search would not. Only the forward
// form has a second one to fall back on.
constexpr std::array kForwardAlgorithms = {CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM,
                                           CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM};
constexpr auto kInputAlgorithm = CUDNN_CONVOLUTION_BWD_DATA_ALGO_1;
constexpr auto kWeightAlgorithm = CUDNN_CONVOLUTION_BWD_FILTER_ALGO_1;

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cudnnStatus_t (*)(Handle)>;

struct Api : DnnApi {
  void check(cudnnStatus_t status) const {
    if (status != CUDNN_STATUS_SUCCESS) {
      throw MachineError(str("cuDNN failed: ", cudnnGetErrorString(status)));
    }
  }

  template <typename Handle>
  Owned<Handle> make(cudnnStatus_t (*create)(Handle*), cudnnStatus_t (*destroy)(Handle)) const {
    Handle handle = nullptr;
    check(create(&handle));
    return {handle, destroy};
  }
};

std::vector<int> as_ints(const Shape& numbers) {
  return {numbers.begin(), numbers.end()};
}

bool fits_ints(const Convolution& conv) {
  Shape numbers = {element_count(conv.shape_of(Result::Input)),
                   element_count(conv.shape_of(Result::Weight)),
                   element_count(conv.shape_of(Result::Output))};
  for (size_t axis = 0; axis < conv.input.size(); ++axis) {
    numbers.insert(numbers.end(), {conv.input[axis] + 2 * conv.padding[axis], conv.strides[axis],
                                   conv.dilations[axis]});
  }
  return std::ranges::max(numbers) <= INT_MAX;
}

// cuDNN takes two or three spatial axes.
Convolution with_two_axes_or_more(Convolution conv) {
  if (conv.input.size() == 1) {
    for (Shape* sizes : {&conv.input, &conv.window, &conv.strides, &conv.dilations}) {
      sizes->insert(sizes->begin(), 1);
    }
    conv.padding.insert(conv.padding.begin(), 0);
  }
  return conv;
}

class DnnConvolution final : public GpuExecutable {
 public:
  DnnConvolution(const Api& api, cudnnHandle_t handle, const Convolution& conv)
      : api_(api),
        handle_(handle),
        result_(conv.result),
        type_(conv.dtype == DType::Float32 ? CUDNN_DATA_FLOAT : CUDNN_DATA_DOUBLE),
        input_(describe_tensor(conv.shape_of(Result::Input))),
        output_(describe_tensor(conv.shape_of(Result::Output))),
        weight_(describe_weight(conv.shape_of(Result::Weight))),
        window_(describe_window(conv)) {}

  // cuDNN refuses to size the workspace of an algorithm that cannot do the job.
  bool choose_algorithm() {
    if (result_ == Result::Input) {
      return api_.cudnnGetConvolutionBackwardDataWorkspaceSize(
                 handle_, weight_.get(), output_.get(), window_.get(), input_.get(),
                 kInputAlgorithm, &workspace_bytes_) == CUDNN_STATUS_SUCCESS;
    }
    if (result_ == Result::Weight) {
      return api_.cudnnGetConvolutionBackwardFilterWorkspaceSize(
                 handle_, input_.get(), output_.get(), window_.get(), weight_.get(),
                 kWeightAlgorithm, &workspace_bytes_) == CUDNN_STATUS_SUCCESS;
    }
    return std::ranges::any_of(kForwardAlgorithms, [&](cudnnConvolutionFwdAlgo_t algorithm) {
      forward_algorithm_ = algorithm;
      return api_.cudnnGetConvolutionForwardWorkspaceSize(
                 handle_, input_.get(), weight_.get(), window_.get(), output_.get(), algorithm,
                 &workspace_bytes_) == CUDNN_STATUS_SUCCESS;
    });
  }

  int64_t scratch_bytes() const override { return static_cast<int64_t>(workspace_bytes_); }

  void enqueue(const Addresses& addresses) const override {
    if (type_ == CUDNN_DATA_FLOAT) {
      const std::array<float, 2> scales = {1, 0};
      api_.check(convolve(addresses, &scales[0], &scales[1]));
    } else {
      const std::array<double, 2> scales = {1, 0};
      api_.check(convolve(addresses, &scales[0], &scales[1]));
    }
  }

 private:
  cudnnStatus_t convolve(const Addresses& addresses, const void* one, const void* zero) const {
    const std::span<void* const> buffers = addresses.buffers;
    switch (result_) {
      case Result::Input:
        return api_.cudnnConvolutionBackwardData(
            handle_, one, weight_.get(), buffers[0], output_.get(), buffers[1], window_.get(),
            kInputAlgorithm, addresses.scratch, workspace_bytes_, zero, input_.get(), buffers[2]);
      case Result::Weight:
        return api_.cudnnConvolutionBackwardFilter(
            handle_, one, input_.get(), buffers[0], output_.get(), buffers[1], window_.get(),
            kWeightAlgorithm, addresses.scratch, workspace_bytes_, zero, weight_.get(), buffers[2]);
      default:
        return api_.cudnnConvolutionForward(handle_, one, input_.get(), buffers[0], weight_.get(),
                                            buffers[1], window_.get(), forward_algorithm_,
                                            addresses.scratch, workspace_bytes_, zero,
                                            output_.get(), buffers[2]);
    }
  }

  Owned<cudnnTensorDescriptor_t> describe_tensor(const Shape& shape) const {
    auto tensor = api_.make(api_.cudnnCreateTensorDescriptor, api_.cudnnDestroyTensorDescriptor);
    api_.check(api_.cudnnSetTensorNdDescriptor(tensor.get(), type_, static_cast<int>(shape.size()),
                                               as_ints(shape).data(),
                                               as_ints(contiguous_strides(shape)).data()));
    return tensor;
  }

  Owned<cudnnFilterDescriptor_t> describe_weight(const Shape& shape) const {
    auto filter = api_.make(api_.cudnnCreateFilterDescriptor, api_.cudnnDestroyFilterDescriptor);
    api_.check(api_.cudnnSetFilterNdDescriptor(filter.get(), type_, CUDNN_TENSOR_NCHW,
                                               static_cast<int>(shape.size()),
                                               as_ints(shape).data()));
    return filter;
  }

  Owned<cudnnConvolutionDescriptor_t> describe_window(const Convolution& conv) const {
    auto window =
        api_.make(api_.cudnnCreateConvolutionDescriptor, api_.cudnnDestroyConvolutionDescriptor);
    api_.check(api_.cudnnSetConvolutionNdDescriptor(
        window.get(), static_cast<int>(conv.input.size()), as_ints(conv.padding).data(),
        as_ints(conv.strides).data(), as_ints(conv.dilations).data(), CUDNN_CROSS_CORRELATION,
        type_));
    api_.check(api_.cudnnSetConvolutionGroupCount(window.get(), static_cast<int>(conv.groups)));
    // For float32, the default allows TF32.
    api_.check(api_.cudnnSetConvolutionMathType(
        window.get(), type_ == CUDNN_DATA_FLOAT ? CUDNN_FMA_MATH : CUDNN_DEFAULT_MATH));
    return window;
  }

  const Api& api_;
  cudnnHandle_t handle_;
  Result result_;
  cudnnDataType_t type_;
  Owned<cudnnTensorDescriptor_t> input_;
  Owned<cudnnTensorDescriptor_t> output_;
  Owned<cudnnFilterDescriptor_t> weight_;
  Owned<cudnnConvolutionDescriptor_t> window_;
  cudnnConvolutionFwdAlgo_t forward_algorithm_ = kForwardAlgorithms[0];
  size_t workspace_bytes_ = 0;
};

class LoadedDnn final : public Dnn {
 public:
  LoadedDnn(const DnnApi& api, CUstream stream)
      : api_{api}, handle_(api_.make(api_.cudnnCreate, api_.cudnnDestroy)) {
    api_.check(api_.cudnnSetStream(handle_.get(), stream));
  }

  std::unique_ptr<GpuExecutable> prepare(const Convolution& conv) const override {
    if (!fits_ints(conv)) {
      return nullptr;
    }
    auto prepared =
        std::make_unique<DnnConvolution>(api_, handle_.get(), with_two_axes_or_more(conv));
    return prepared->choose_algorithm() ? std::move(prepared) : nullptr;
  }

 private:
  Api api_;
  Owned<cudnnHandle_t> handle_;
};

}  // namespace

bool is_dnn_installed(Linker linker) {
  try {
    static_cast<void>(DnnApi{linker});
    return true;
  } catch (const MachineError&) {
    return false;
  }
}

std::unique_ptr<Dnn> load_dnn(const Context& context) {
  const Linker linker = context.driver().link;
  if (!is_dnn_installed(linker)) {
    return nullptr;
  }
  return std::make_unique<LoadedDnn>(DnnApi{linker}, context.stream());
}

}  // namespace graphrun::cuda
