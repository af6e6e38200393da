// cuBLAS's batched product, from its definition: column-major, with BLAS's rules for arguments.
#include <algorithm>

#include "kernels/testing/emulator/calls.h"
#include "kernels/testing/emulator/memory.h"

struct cublasContext {
  CUstream stream = nullptr;
  bool has_workspace = false;
};

namespace graphrun::cuda::emulator {
namespace {

constexpr cublasStatus_t kFailure = CUBLAS_STATUS_INVALID_VALUE;

// op(X), which has these rows and columns, for each member of a batch.
template <typename T>
class Operand {
 public:
  Operand(const T* address, cublasOperation_t operation, int rows, int columns, int leading,
          int64_t stride, int batch)
      : row_stride_(operation == CUBLAS_OP_N ? 1 : leading),
        column_stride_(operation == CUBLAS_OP_N ? leading : 1),
        stride_(stride) {
    require(leading >= (operation == CUBLAS_OP_N ? rows : columns), "a leading dimension of ",
            leading, " is too small");
    require(stride >= 0, "a negative batch stride");
    elements_ = host_elements(address, position(batch - 1, rows - 1, columns - 1) + 1);
  }

  T& at(int member, int row, int column) const { return elements_[position(member, row, column)]; }

 private:
  int64_t position(int member, int row, int column) const {
    return member * stride_ + row * row_stride_ + column * column_stride_;
  }

  int64_t row_stride_;
  int64_t column_stride_;
  int64_t stride_;
  T* elements_ = nullptr;
};

template <typename T>
cublasStatus_t gemm(cublasHandle_t handle, cublasOperation_t a_operation,
                    cublasOperation_t b_operation, int m, int n, int k, const T* alpha, const T* a,
                    int a_leading, long long a_stride, const T* b, int b_leading,
                    long long b_stride, const T* beta, T* c, int c_leading, long long c_stride,
                    int batch) {
  const auto multiply = [=] {
    const Operand<T> left(a, a_operation, m, k, a_leading, a_stride, batch);
    const Operand<T> right(b, b_operation, k, n, b_leading, b_stride, batch);
    const Operand<T> result(c, CUBLAS_OP_N, m, n, c_leading, c_stride, batch);
    for (int member = 0; member < batch; ++member) {
      for (int64_t element = 0; element < int64_t{m} * n; ++element) {
        const auto row = static_cast<int>(element % m);
        const auto column = static_cast<int>(element / m);
        double sum = 0;
        for (int term = 0; term < k; ++term) {
          sum += double{left.at(member, row, term)} * right.at(member, term, column);
        }
        result.at(member, row, column) = static_cast<T>(sum);
      }
    }
  };
  return guarded(kFailure, [&] {
    require(*alpha == 1 && *beta == 0, "scaled products are not emulated");
    require(std::min({m, n, k, batch}) > 0, "an empty product");
    require(handle->has_workspace, "without a workspace, cuBLAS allocates inside graphs");
    ++counters().blas_calls;
    submit(handle->stream, multiply);
  });
}

constexpr auto cublasSgemmStridedBatched = gemm<float>;
constexpr auto cublasDgemmStridedBatched = gemm<double>;

const char* cublasGetStatusString(cublasStatus_t) {
  return last_fault().c_str();
}

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  *handle = create<cublasContext>();
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  destroy(handle);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  *handle = {stream, false};
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* workspace, size_t bytes) {
  return guarded(kFailure, [&] {
    host_address(reinterpret_cast<uint64_t>(workspace), bytes);
    handle->has_workspace = true;
  });
}

cublasStatus_t cublasSetMathMode(cublasHandle_t, cublasMath_t mode) {
  return guarded(kFailure,
                 [&] { require(mode == CUBLAS_DEFAULT_MATH, "a mode that may use TF32"); });
}

}  // namespace

Symbols blas_symbols() {
  return {GRAPHRUN_EMULATED(cublasGetStatusString),
          GRAPHRUN_EMULATED(cublasCreate),
          GRAPHRUN_EMULATED(cublasDestroy),
          GRAPHRUN_EMULATED(cublasSetStream),
          GRAPHRUN_EMULATED(cublasSetWorkspace),
          GRAPHRUN_EMULATED(cublasSetMathMode),
          GRAPHRUN_EMULATED(cublasSgemmStridedBatched),
          GRAPHRUN_EMULATED(cublasDgemmStridedBatched)};
}

}  // namespace graphrun::cuda::emulator
