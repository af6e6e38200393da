add_library(graphrun_onnx OBJECT onnx.cc)
graphrun_unity(graphrun_onnx)
target_sources(graphrun_format PRIVATE $<TARGET_OBJECTS:graphrun_onnx>)
