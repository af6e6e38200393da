add_library(graphrun_ranks STATIC ranks.cc)
target_link_libraries(graphrun_ranks PUBLIC graphrun_tensor)
