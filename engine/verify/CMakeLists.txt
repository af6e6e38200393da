add_library(graphrun_verify STATIC
  # Running and judging.
  batch_joiner.cc batches.cc comparison.cc configuration.cc kernel_cost.cc output_judge.cc
  # Models that are derived from a model.
  effects.cc model_cut.cc unfolding.cc
  # compare.
  batch_comparison.cc comparison_row.cc contestant.cc divergence.cc input_sets.cc reduction.cc
  reproducer.cc
  # test and check.
  case_runner.cc discovery.cc
  gradient_check.cc gradient_evidence.cc gradient_model.cc gradient_probe.cc)
target_link_libraries(graphrun_verify PUBLIC graphrun_engine graphrun_format graphrun_ranks)
graphrun_unity(graphrun_verify)

graphrun_test(verify_test
  SOURCES comparison_test.cc divergence_test.cc gradient_check_test.cc kernel_cost_test.cc
  LIBRARIES graphrun_verify graphrun_devices)
if(GRAPHRUN_TESTS)
  graphrun_unity(verify_test)
endif()
