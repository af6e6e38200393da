// cuDNN's convolutions: it checks the descriptors against each other, and lets ref do the sums.
#include <algorithm>

#include "kernels/ref/kernels.h"
#include "kernels/testing/emulator/calls.h"
#include "kernels/testing/emulator/memory.h"

struct cudnnContext {
  CUstream stream = nullptr;
};

struct cudnnTensorStruct {
  cudnnDataType_t type = CUDNN_DATA_HALF;
  graphrun::Shape shape;
};

struct cudnnFilterStruct : cudnnTensorStruct {};

struct cudnnConvolutionStruct {
  cudnnDataType_t type = CUDNN_DATA_HALF;
  cudnnMathType_t math = CUDNN_DEFAULT_MATH;
  graphrun::Convolution window;  // its groups, strides, dilations and padding
};

namespace graphrun::cuda::emulator {
namespace {

using Result = Convolution::Result;
using Tensor = cudnnTensorDescriptor_t;
using Filter = cudnnFilterDescriptor_t;
using Window = cudnnConvolutionDescriptor_t;

constexpr cudnnStatus_t kDnnFailure = CUDNN_STATUS_BAD_PARAM;
constexpr size_t kWorkspaceBytes = 1000;

template <typename Object>
cudnnStatus_t create_handle(Object** handle) {
  *handle = create<Object>();
  return CUDNN_STATUS_SUCCESS;
}

template <typename Object>
cudnnStatus_t destroy_handle(Object* handle) {
  destroy(handle);
  return CUDNN_STATUS_SUCCESS;
}

constexpr auto cudnnCreate = create_handle<cudnnContext>;
constexpr auto cudnnDestroy = destroy_handle<cudnnContext>;
constexpr auto cudnnCreateTensorDescriptor = create_handle<cudnnTensorStruct>;
constexpr auto cudnnDestroyTensorDescriptor = destroy_handle<cudnnTensorStruct>;
constexpr auto cudnnCreateFilterDescriptor = create_handle<cudnnFilterStruct>;
constexpr auto cudnnDestroyFilterDescriptor = destroy_handle<cudnnFilterStruct>;
constexpr auto cudnnCreateConvolutionDescriptor = create_handle<cudnnConvolutionStruct>;
constexpr auto cudnnDestroyConvolutionDescriptor = destroy_handle<cudnnConvolutionStruct>;

const char* cudnnGetErrorString(cudnnStatus_t) {
  return last_fault().c_str();
}

cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream) {
  handle->stream = stream;
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetTensorNdDescriptor(Tensor tensor, cudnnDataType_t type, int rank,
                                         const int* sizes, const int* strides) {
  return guarded(kDnnFailure, [&] {
    *tensor = {type, Shape(sizes, sizes + rank)};
    require(rank == 4 || rank == 5, "a tensor of rank ", rank);
    require(Shape(strides, strides + rank) == contiguous_strides(tensor->shape), "odd strides");
  });
}

cudnnStatus_t cudnnSetFilterNdDescriptor(Filter filter, cudnnDataType_t type,
                                         cudnnTensorFormat_t format, int rank, const int* sizes) {
  *filter = {{type, Shape(sizes, sizes + rank)}};
  return guarded(kDnnFailure,
                 [&] { require(format == CUDNN_TENSOR_NCHW, "channels are not first"); });
}

cudnnStatus_t cudnnSetConvolutionNdDescriptor(Window descriptor, int axes, const int* padding,
                                              const int* strides, const int* dilations,
                                              cudnnConvolutionMode_t mode, cudnnDataType_t type) {
  descriptor->type = type;
  descriptor->window.padding.assign(padding, padding + axes);
  descriptor->window.strides.assign(strides, strides + axes);
  descriptor->window.dilations.assign(dilations, dilations + axes);
  return guarded(kDnnFailure,
                 [&] { require(mode == CUDNN_CROSS_CORRELATION, "a flipped window"); });
}

cudnnStatus_t cudnnSetConvolutionGroupCount(Window descriptor, int groups) {
  descriptor->window.groups = groups;
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetConvolutionMathType(Window descriptor, cudnnMathType_t math) {
  descriptor->math = math;
  return CUDNN_STATUS_SUCCESS;
}

Convolution described(Result result, Tensor x, Filter w, Window window, Tensor y) {
  require(x->type == w->type && x->type == y->type && x->type == window->type, "mixed types");
  require(x->type == CUDNN_DATA_DOUBLE || window->math == CUDNN_FMA_MATH, "TF32 is allowed");
  Convolution conv = window->window;
  conv.result = result;
  conv.dtype = x->type == CUDNN_DATA_DOUBLE ? DType::Float64 : DType::Float32;
  conv.batch = x->shape[0];
  conv.in_channels = x->shape[1];
  conv.out_channels = w->shape[0];
  conv.input.assign(x->shape.begin() + 2, x->shape.end());
  conv.window.assign(w->shape.begin() + 2, w->shape.end());
  require(conv.strides.size() == conv.input.size() && conv.shape_of(Result::Weight) == w->shape &&
              conv.shape_of(Result::Output) == y->shape,
          "the shapes disagree");
  return conv;
}

// Like the real library, it lacks some algorithms for dilated volumes.
cudnnStatus_t size_workspace(Window descriptor, bool is_general, size_t* bytes) {
  const Shape& dilations = descriptor->window.dilations;
  *bytes = kWorkspaceBytes;
  const bool is_supported = is_general || dilations.size() == 2 || std::ranges::max(dilations) == 1;
  return is_supported ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_NOT_SUPPORTED;
}

cudnnStatus_t cudnnGetConvolutionForwardWorkspaceSize(cudnnHandle_t, Tensor, Filter, Window window,
                                                      Tensor, cudnnConvolutionFwdAlgo_t algorithm,
                                                      size_t* bytes) {
  return size_workspace(window, algorithm == CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, bytes);
}

cudnnStatus_t cudnnGetConvolutionBackwardDataWorkspaceSize(cudnnHandle_t, Filter, Tensor,
                                                           Window window, Tensor,
                                                           cudnnConvolutionBwdDataAlgo_t,
                                                           size_t* bytes) {
  return size_workspace(window, false, bytes);
}

cudnnStatus_t cudnnGetConvolutionBackwardFilterWorkspaceSize(cudnnHandle_t, Tensor, Tensor,
                                                             Window window, Filter,
                                                             cudnnConvolutionBwdFilterAlgo_t,
                                                             size_t* bytes) {
  return size_workspace(window, false, bytes);
}

struct Call {
  const void* alpha;
  const void* beta;
  void* workspace;
  size_t workspace_bytes;
  std::array<const void*, 3> tensors;  // input, weight, output
};

void convolve(cudnnHandle_t handle, const Convolution& conv, const Call& call) {
  require(read_scalar(call.alpha, 0, conv.dtype) == Scalar(1.0) &&
              read_scalar(call.beta, 0, conv.dtype) == Scalar(0.0),
          "scaled convolutions are not emulated");
  require(call.workspace_bytes >= kWorkspaceBytes, "the workspace is too small");
  ++counters().dnn_calls;
  submit(handle->stream, [=] {
    host_address(reinterpret_cast<uint64_t>(call.workspace), call.workspace_bytes);
    std::vector<void*> buffers;
    for (Result tensor : {Result::Input, Result::Weight, Result::Output}) {
      const auto address = reinterpret_cast<uint64_t>(call.tensors[static_cast<size_t>(tensor)]);
      buffers.push_back(
          host_address(address, TensorType(conv.dtype, conv.shape_of(tensor)).bytes()));
    }
    const auto result = buffers.begin() + static_cast<int>(conv.result);
    std::rotate(result, result + 1, buffers.end());
    ref::run(conv, buffers);
  });
}

cudnnStatus_t cudnnConvolutionForward(cudnnHandle_t handle, const void* alpha, Tensor x_type,
                                      const void* x, Filter w_type, const void* w, Window window,
                                      cudnnConvolutionFwdAlgo_t, void* workspace, size_t bytes,
                                      const void* beta, Tensor y_type, void* y) {
  return guarded(kDnnFailure, [&] {
    convolve(handle, described(Result::Output, x_type, w_type, window, y_type),
             {alpha, beta, workspace, bytes, {x, w, y}});
  });
}

cudnnStatus_t cudnnConvolutionBackwardData(cudnnHandle_t handle, const void* alpha, Filter w_type,
                                           const void* w, Tensor y_type, const void* y,
                                           Window window, cudnnConvolutionBwdDataAlgo_t algorithm,
                                           void* workspace, size_t bytes, const void* beta,
                                           Tensor x_type, void* x) {
  return guarded(kDnnFailure, [&] {
    require(algorithm != CUDNN_CONVOLUTION_BWD_DATA_ALGO_0, "it is not deterministic");
    convolve(handle, described(Result::Input, x_type, w_type, window, y_type),
             {alpha, beta, workspace, bytes, {x, w, y}});
  });
}

cudnnStatus_t cudnnConvolutionBackwardFilter(cudnnHandle_t handle, const void* alpha, Tensor x_type,
                                             const void* x, Tensor y_type, const void* y,
                                             Window window,
                                             cudnnConvolutionBwdFilterAlgo_t algorithm,
                                             void* workspace, size_t bytes, const void* beta,
                                             Filter w_type, void* w) {
  return guarded(kDnnFailure, [&] {
    require(algorithm != CUDNN_CONVOLUTION_BWD_FILTER_ALGO_0 &&
                algorithm != CUDNN_CONVOLUTION_BWD_FILTER_ALGO_3,
            "it is not deterministic");
    convolve(handle, described(Result::Weight, x_type, w_type, window, y_type),
             {alpha, beta, workspace, bytes, {x, w, y}});
  });
}

}  // namespace

Symbols dnn_symbols() {
  return {GRAPHRUN_EMULATED(cudnnGetErrorString),
          GRAPHRUN_EMULATED(cudnnCreate),
          GRAPHRUN_EMULATED(cudnnDestroy),
          GRAPHRUN_EMULATED(cudnnSetStream),
          GRAPHRUN_EMULATED(cudnnCreateTensorDescriptor),
          GRAPHRUN_EMULATED(cudnnSetTensorNdDescriptor),
          GRAPHRUN_EMULATED(cudnnDestroyTensorDescriptor),
          GRAPHRUN_EMULATED(cudnnCreateFilterDescriptor),
          GRAPHRUN_EMULATED(cudnnSetFilterNdDescriptor),
          GRAPHRUN_EMULATED(cudnnDestroyFilterDescriptor),
          GRAPHRUN_EMULATED(cudnnCreateConvolutionDescriptor),
          GRAPHRUN_EMULATED(cudnnSetConvolutionNdDescriptor),
          GRAPHRUN_EMULATED(cudnnSetConvolutionGroupCount),
          GRAPHRUN_EMULATED(cudnnSetConvolutionMathType),
          GRAPHRUN_EMULATED(cudnnDestroyConvolutionDescriptor),
          GRAPHRUN_EMULATED(cudnnGetConvolutionForwardWorkspaceSize),
          GRAPHRUN_EMULATED(cudnnGetConvolutionBackwardDataWorkspaceSize),
          GRAPHRUN_EMULATED(cudnnGetConvolutionBackwardFilterWorkspaceSize),
          GRAPHRUN_EMULATED(cudnnConvolutionForward),
          GRAPHRUN_EMULATED(cudnnConvolutionBackwardData),
          GRAPHRUN_EMULATED(cudnnConvolutionBackwardFilter)};
}

}  // namespace graphrun::cuda::emulator
