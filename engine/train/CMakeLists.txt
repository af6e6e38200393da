add_library(graphrun_train STATIC
  checkpoint.cc dataset.cc metrics.cc step_models.cc suspect_rows.cc trainer.cc)
target_link_libraries(graphrun_train PUBLIC graphrun_verify graphrun_ranks)
graphrun_unity(graphrun_train)

if(TARGET graphrun_cuda_testing)
  graphrun_test(cuda_training_test
    SOURCES cuda_training_test.cc LIBRARIES graphrun_cuda_testing graphrun_train graphrun_devices)
endif()
