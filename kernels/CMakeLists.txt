find_package(Eigen3 3.3 REQUIRED NO_MODULE)

# Tensors and the kernel descriptions: all that format/ and engine/ may use.
add_library(graphrun_tensor STATIC
  tensor/dtype.cc tensor/machine.cc tensor/memory.cc tensor/scalar.cc tensor/shape.cc
  tensor/tensor.cc tensor/text.cc
  buffer_pool.cc kernel.cc op.cc program.cc)

add_library(graphrun_ref STATIC ref/products.cc ref/program.cc ref/ref_device.cc ref/sequences.cc)
target_link_libraries(graphrun_ref PUBLIC graphrun_tensor PRIVATE Eigen3::Eigen)

if(GRAPHRUN_TESTS)
  add_library(graphrun_kernel_samples STATIC sample_kernels.cc sample_programs.cc)
  target_link_libraries(graphrun_kernel_samples PUBLIC graphrun_ref)
endif()

add_subdirectory(cpu)
add_subdirectory(cuda)

add_library(graphrun_devices STATIC devices.cc)
target_link_libraries(graphrun_devices PUBLIC graphrun_cpu graphrun_ref graphrun_cuda_loader)
