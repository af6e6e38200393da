add_library(graphrun_engine STATIC
  session.cc session_saving.cc session_state.cc session_wrapping.cc
  binding/inputs.cc binding/names.cc binding/parameter_use.cc binding/parameters.cc
  binding/replacing.cc binding/sizes.cc binding/stored_weights.cc binding/weights_advice.cc
  graph/graph.cc graph/origin.cc graph/primitive.cc graph/print.cc
  interpreter/arithmetic.cc interpreter/builtins.cc
  interpreter/call_cache.cc interpreter/control_flow.cc interpreter/convert.cc
  interpreter/derivatives.cc interpreter/expressions.cc interpreter/group.cc
  interpreter/indexing.cc interpreter/interpreter.cc interpreter/last_uses.cc
  interpreter/mapping.cc
  interpreter/signature.cc interpreter/tree.cc interpreter/value.cc
  interpreter/calls.cc interpreter/sequences.cc interpreter/statements.cc
  passes/channels_last.cc passes/dead_code.cc passes/epilogues.cc passes/flatten.cc passes/fuse.cc
  passes/fused_group.cc passes/fusion_facts.cc passes/grid.cc passes/pack_weights.cc
  passes/pipeline.cc passes/precompute.cc passes/simplify.cc passes/whole_kernels.cc
  primitives/assembly.cc primitives/batch.cc primitives/composite.cc primitives/branch.cc primitives/call.cc
  primitives/effects.cc primitives/elementwise.cc primitives/fixed.cc primitives/host.cc
  primitives/indexing.cc primitives/linear.cc primitives/loop.cc primitives/loop_rules.cc
  primitives/products.cc primitives/reductions.cc primitives/sized.cc primitives/views.cc
  runtime/arena.cc runtime/plan.cc runtime/planner.cc runtime/queue.cc runtime/runtime.cc
  trace/builder.cc trace/maths.cc trace/random.cc trace/shaping.cc trace/specialise.cc
  transforms/batching.cc transforms/tangents.cc transforms/tape.cc)
target_link_libraries(graphrun_engine PUBLIC graphrun_format)
graphrun_unity(graphrun_engine)
# It is never part of a module, so it can reach the current builder without a call.
target_compile_options(graphrun_engine PRIVATE -ftls-model=initial-exec)

add_subdirectory(operators)
add_subdirectory(ranks)
add_subdirectory(train)
add_subdirectory(verify)

graphrun_test(engine_test
  SOURCES
    in_place_test.cc session_test.cc passes/grid_test.cc passes/products_test.cc
    runtime/arena_test.cc
    testing/random_function.cc testing/random_model.cc testing/random_model_test.cc
    testing/random_network.cc binding/stored_weights_test.cc
  LIBRARIES graphrun_verify graphrun_devices)
graphrun_test(allocation_test SOURCES allocation_test.cc LIBRARIES graphrun_engine graphrun_devices)
add_subdirectory(oracles)
