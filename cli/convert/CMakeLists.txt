add_library(graphrun_convert_command OBJECT convert.cc relocation.cc weights_beside.cc)
graphrun_unity(graphrun_convert_command)
target_link_libraries(graphrun PRIVATE graphrun_convert_command)

foreach(part Models Transforms Messages)
  string(TOLOWER ${part} name)
  graphrun_script_test(convert_${name} python3 -B -m cli.convert.convert_test ${part})
endforeach()
graphrun_script_test(guide_onnx scripts/run-guide docs/onnx.md)
