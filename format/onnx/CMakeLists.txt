find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)

add_library(graphrun_onnx OBJECT
  # The file.
  local_functions.cc messages.cc onnx.cc replacing.cc stored_tensor.cc test_layout.cc tidying.cc
  # From nodes to statements.
  library.cc lowering.cc names.cc precision.cc script.cc site.cc survey.cc term.cc trainable.cc
  # The operators.
  control_rules.cc elementwise_rules.cc folding.cc layer_rules.cc recurrent_rules.cc
  reduction_rules.cc rules.cc shape_rules.cc whole_layers.cc)
graphrun_unity(graphrun_onnx)
target_include_directories(graphrun_onnx SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
# It runs once for each node, and compiles much faster like this.
target_compile_options(graphrun_onnx PRIVATE $<$<CONFIG:Release>:-O1>)

set(LIBRARY_TEXT "")
foreach(family arranging attention images layers numbers quantising recurrent reducing signals)
  file(READ library/${family}.yaml text)
  string(APPEND LIBRARY_TEXT "\n${text}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS library/${family}.yaml)
endforeach()
string(APPEND LIBRARY_TEXT "\n")
configure_file(library_text.cc.in library_text.cc @ONLY)
target_sources(graphrun_onnx PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/library_text.cc)

target_sources(graphrun_format PRIVATE $<TARGET_OBJECTS:graphrun_onnx>)
