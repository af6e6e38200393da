add_library(graphrun_operators OBJECT
  activation.cc attention.cc binary.cc calls.cc creation.cc effect.cc einsum.cc image.cc index.cc
  linear.cc loss.cc normalisation.cc operator.cc reduction.cc shape.cc table.cc unary.cc)
graphrun_unity(graphrun_operators)
target_sources(graphrun_engine PRIVATE $<TARGET_OBJECTS:graphrun_operators>)
