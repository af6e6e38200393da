# Tests only: every operator of the table, against ref, the other mode, differences and loops.
graphrun_test(oracles_test
  SOURCES
    samples.cc testing.cc agreement_test.cc coverage_test.cc derivatives_test.cc mapping_test.cc
  LIBRARIES graphrun_verify graphrun_devices)
if(GRAPHRUN_TESTS)
  graphrun_unity(oracles_test)
endif()
