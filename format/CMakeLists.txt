find_package(yaml-cpp REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
# Only the header: the library is loaded when the first .npz file is met.
find_path(LIBZIP_INCLUDE_DIR zip.h REQUIRED)
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

add_library(graphrun_format STATIC
  # Text, files and places in them.
  excerpt.cc input_file.cc mapped_files.cc natural_order.cc number.cc output_file.cc source.cc
  unicode.cc
  # YAML and JSON.
  document.cc document_writer.cc json_reader.cc tree_builder.cc yaml_advice.cc yaml_reader.cc
  # Expressions.
  expression_writer.cc lexer.cc parser.cc syntax_walk.cc token_stream.cc
  # Models, tests and flags.
  arguments.cc expression_reader.cc function_reader.cc library.cc model_file.cc model_writer.cc
  suite.cc tensor_reader.cc
  # Tensors.
  csv.cc csv_columns.cc csv_layout.cc csv_rows.cc csv_sample.cc csv_settings.cc file_format.cc
  image.cc image_decoders.cc initializer.cc npy.cc npz.cc numpy_dtype.cc print.cc python_literal.cc
  safetensors.cc tensor_file.cc tensor_spec.cc text_tensors.cc weights.cc)
graphrun_unity(graphrun_format)
set_source_files_properties(image_decoders.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

file(GLOB library CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/models/lib/*.yaml)
list(FILTER library EXCLUDE REGEX "_test\\.yaml$")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${library})
foreach(file IN LISTS library)
  get_filename_component(name ${file} NAME_WE)
  file(READ ${file} text)
  string(APPEND LIBRARY_FILES "{\"${name}\", R\"library(${text})library\"},\n")
endforeach()
configure_file(library_files.cc.in library_files.cc @ONLY)
target_sources(graphrun_format PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/library_files.cc)

file(READ model.schema.json MODEL_SCHEMA)
string(STRIP "${MODEL_SCHEMA}" MODEL_SCHEMA)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS model.schema.json)
configure_file(schema.cc.in schema.cc @ONLY)
target_sources(graphrun_format PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/schema.cc)

target_include_directories(graphrun_format SYSTEM
  PRIVATE ${LIBZIP_INCLUDE_DIR} ${STB_INCLUDE_DIR} ${UTFCPP_INCLUDE_DIR})
target_link_libraries(graphrun_format
  PUBLIC graphrun_tensor
  PRIVATE $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>
          nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

add_subdirectory(onnx)

graphrun_test(format_test
  SOURCES arguments_test.cc csv_test.cc document_test.cc image_test.cc library_test.cc
          model_file_test.cc model_writer_test.cc
          natural_order_test.cc npy_test.cc output_file_test.cc parser_test.cc print_test.cc
          source_test.cc suite_test.cc tensor_file_test.cc tensor_spec_test.cc
  LIBRARIES graphrun_format)
if(GRAPHRUN_TESTS)
  graphrun_unity(format_test)
  add_subdirectory(fuzz)
endif()
