add_library(graphrun_verify STATIC case_runner.cc comparison.cc discovery.cc
  gradient_check.cc gradient_evidence.cc gradient_model.cc gradient_probe.cc output_judge.cc)
target_link_libraries(graphrun_verify PUBLIC graphrun_engine graphrun_format)

graphrun_test(verify_test SOURCES comparison_test.cc gradient_check_test.cc
  LIBRARIES graphrun_verify graphrun_devices)
