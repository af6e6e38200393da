find_package(CLI11 REQUIRED)

add_executable(graphrun
  main.cc
  # The commands.
  bench.cc check.cc compare.cc devices.cc diff.cc ops.cc run.cc schema.cc show.cc test.cc
  # Their flags, and the process.
  command_line.cc configurations.cc flags.cc manual.cc model_options.cc process.cc
  # What they print and write.
  charts.cc console.cc escaping.cc graph_folder.cc html_report.cc profile.cc progress.cc
  row_printer.cc row_report.cc svg.cc table.cc test_report.cc trace.cc value_watcher.cc)
target_link_libraries(graphrun
  PRIVATE graphrun_verify graphrun_engine graphrun_devices graphrun_format CLI11::CLI11)
graphrun_unity(graphrun)
# CLI11 is slow to compile, and runs once.
set_source_files_properties(command_line.cc PROPERTIES
  COMPILE_DEFINITIONS GRAPHRUN_VERSION="${PROJECT_VERSION}"
  COMPILE_OPTIONS -O1
  SKIP_UNITY_BUILD_INCLUSION ON)

add_subdirectory(convert)
add_subdirectory(ranks)
add_subdirectory(train)

if(NOT GRAPHRUN_TESTS)
  return()
endif()
graphrun_test(cli_test
  SOURCES batches_test.cc check_test.cc commands_test.cc compare_test.cc files_test.cc
          inspection_test.cc limits_test.cc run_test.cc test_test.cc weights_test.cc
  LIBRARIES graphrun_format)
graphrun_unity(cli_test)
target_compile_definitions(cli_test PRIVATE
  GRAPHRUN_PROGRAM_DIR="$<TARGET_FILE_DIR:graphrun>"
  GRAPHRUN_HAS_CUDA=$<TARGET_EXISTS:graphrun_cuda>)
add_dependencies(cli_test graphrun)

foreach(folder models testdata)
  add_test(NAME ${folder} COMMAND graphrun test ${folder} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

graphrun_script_test(released python3 -B testdata/released/released_test.py)

foreach(guide goldens compare)
  graphrun_script_test(guide_${guide} scripts/run-guide docs/${guide}.md)
endforeach()

# The system's own Python comes first, since it has the packages that scripts/test installs.
find_program(GRAPHRUN_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(part Text Drawing Page Schema)
  string(TOLOWER ${part} name)
  graphrun_script_test(reports_${name} ${GRAPHRUN_SYSTEM_PYTHON} cli/reports_test.py ${part})
endforeach()
