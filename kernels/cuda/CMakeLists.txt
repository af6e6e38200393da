add_library(graphrun_cuda_loader STATIC loader.cc)
target_link_libraries(graphrun_cuda_loader PUBLIC graphrun_tensor PRIVATE ${CMAKE_DL_LIBS})
