find_package(CLI11 REQUIRED)

add_executable(graphrun
  main.cc
  # The commands.
  bench.cc check.cc devices.cc ops.cc run.cc test.cc
  # What they share.
  command_line.cc console.cc flags.cc graph_folder.cc model_options.cc process.cc test_report.cc)
target_link_libraries(graphrun
  PRIVATE graphrun_verify graphrun_engine graphrun_devices graphrun_format CLI11::CLI11)
# CLI11 is slow to compile, and runs once.
set_source_files_properties(command_line.cc PROPERTIES
  COMPILE_DEFINITIONS GRAPHRUN_VERSION="${PROJECT_VERSION}"
  COMPILE_OPTIONS -O1)

if(NOT GRAPHRUN_TESTS)
  return()
endif()
graphrun_test(cli_test SOURCES commands_test.cc run_test.cc test_test.cc LIBRARIES graphrun_format)
target_compile_definitions(cli_test PRIVATE
  GRAPHRUN_PROGRAM_DIR="$<TARGET_FILE_DIR:graphrun>"
  GRAPHRUN_HAS_CUDA=$<TARGET_EXISTS:graphrun_cuda>)
add_dependencies(cli_test graphrun)

foreach(folder models testdata)
  add_test(NAME ${folder} COMMAND graphrun test ${folder} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
