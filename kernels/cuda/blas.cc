#include "kernels/cuda/blas.h"

#include "kernels/support/error.h"

namespace graphrun::cuda {
namespace {

// What NVIDIA recommends for its largest GPUs.
constexpr int64_t kWorkspaceBytes = 32 << 20;

cublasOperation_t operation_for(const BlasMatrix& matrix) {
  return matrix.is_column_major ? CUBLAS_OP_T : CUBLAS_OP_N;
}

// cuBLAS is column-major, and so sees each row-major matrix as its transpose. It is therefore asked
// for transpose(result) = transpose(b) @ transpose(a).
template <typename T, typename Gemm>
cublasStatus_t call_gemm(Gemm gemm, cublasHandle_t handle, const BlasCall& call, const void* a,
                         const void* b, void* result) {
  const T one = 1;
  const T zero = 0;
  return gemm(handle, operation_for(call.b), operation_for(call.a), call.n, call.m, call.k, &one,
              static_cast<const T*>(b) + call.b.offset, call.b.leading, call.b.batch_stride,
              static_cast<const T*>(a) + call.a.offset, call.a.leading, call.a.batch_stride, &zero,
              static_cast<T*>(result), call.n, int64_t{call.m} * call.n, call.batch);
}

}  // namespace

Blas::Blas(Context& context)
    : api_{context.driver().link},
      workspace_(context.allocate_overhead(kWorkspaceBytes)),
      handle_(nullptr, api_.cublasDestroy) {
  cublasHandle_t handle = nullptr;
  check(api_.cublasCreate(&handle));
  handle_.reset(handle);
  check(api_.cublasSetStream(handle, context.stream()));
  // With its own workspace it allocates nothing inside a graph. Setting the stream resets that.
  check(api_.cublasSetWorkspace(handle, workspace_.get(), kWorkspaceBytes));
  // This mode keeps at least the precision of the operands: no TF32.
  check(api_.cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH));
}

void Blas::multiply(const BlasCall& call, const void* a, const void* b, void* result) const {
  if (call.dtype == DType::Float32) {
    check(call_gemm<float>(api_.cublasSgemmStridedBatched, handle_.get(), call, a, b, result));
  } else {
    check(call_gemm<double>(api_.cublasDgemmStridedBatched, handle_.get(), call, a, b, result));
  }
}

void Blas::check(cublasStatus_t status) const {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw MachineError(str("cuBLAS failed: ", api_.cublasGetStatusString(status)));
  }
}

}  // namespace graphrun::cuda
