add_library(graphrun_train STATIC
  checkpoint.cc dataset.cc metrics.cc step_models.cc suspect_rows.cc trainer.cc)
target_link_libraries(graphrun_train PUBLIC graphrun_verify graphrun_ranks)
graphrun_unity(graphrun_train)

add_subdirectory(../ranks ../ranks)
target_sources(graphrun_engine PRIVATE ../session_saving.cc ../session_state.cc ../session_wrapping.cc)
set_source_files_properties(../session_saving.cc ../session_state.cc ../session_wrapping.cc
  TARGET_DIRECTORY graphrun_engine PROPERTIES UNITY_GROUP folder_)
