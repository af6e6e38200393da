add_library(graphrun_train STATIC
  checkpoint.cc dataset.cc metrics.cc step_models.cc suspect_rows.cc trainer.cc)
target_link_libraries(graphrun_train PUBLIC graphrun_verify graphrun_ranks)
graphrun_unity(graphrun_train)

if(TARGET graphrun_cuda_testing)
  graphrun_test(cuda_training_test
    SOURCES cuda_training_test.cc LIBRARIES graphrun_cuda_testing graphrun_train graphrun_devices)
endif()

add_subdirectory(../ranks ../ranks)
target_sources(graphrun_engine PRIVATE ../session_saving.cc ../session_state.cc ../session_wrapping.cc)
set_source_files_properties(../session_saving.cc ../session_state.cc ../session_wrapping.cc
  TARGET_DIRECTORY graphrun_engine PROPERTIES UNITY_GROUP folder_)
