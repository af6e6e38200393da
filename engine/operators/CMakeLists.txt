add_library(graphrun_operators OBJECT
  activation.cc attention.cc binary.cc calls.cc convolution.cc creation.cc effect.cc einsum.cc
  index.cc linear.cc loss.cc normalisation.cc operator.cc pooling.cc quantisation.cc recurrent.cc
  reduction.cc resize.cc shape.cc sliding.cc table.cc unary.cc)
graphrun_unity(graphrun_operators)
target_sources(graphrun_engine PRIVATE $<TARGET_OBJECTS:graphrun_operators>)
