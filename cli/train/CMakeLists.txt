add_library(graphrun_train_command OBJECT options.cc pitfalls.cc plot.cc resuming.cc train.cc)
graphrun_unity(graphrun_train_command)
target_link_libraries(graphrun PRIVATE graphrun_train_command graphrun_train)

foreach(part Fitting Resuming Refusals)
  string(TOLOWER ${part} name)
  graphrun_script_test(train_${name} python3 -B -m cli.train.train_test ${part})
endforeach()
graphrun_script_test(guide_training scripts/run-guide docs/training.md)
