// `if` and `while`. A condition with a value branches now; one without becomes a node, through
// which the variables that the statement binds have to pass.
#pragma once

#include "engine/interpreter/interpreter.h"

namespace graphrun {

void execute_if(Interpreter& interpreter, const syntax::If& statement, Frame& frame);
void execute_while(Interpreter& interpreter, const syntax::While& statement, Frame& frame);

}  // namespace graphrun
