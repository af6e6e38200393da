add_library(graphrun_verify STATIC case_runner.cc comparison.cc discovery.cc output_judge.cc)
target_link_libraries(graphrun_verify PUBLIC graphrun_engine graphrun_format)

graphrun_test(verify_test SOURCES comparison_test.cc LIBRARIES graphrun_verify)
