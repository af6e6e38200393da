#include "engine/graph/origin.h"

namespace graphrun {

void fail_in_calls(const Span& span, const OriginPtr& caller, const Error& cause) {
  constexpr int kMostNotes = 8;
  SourceError error(span, cause);
  int depth = 0;
  for (const Origin* call = caller.get(); call != nullptr; call = call->caller.get()) {
    if (++depth <= kMostNotes) {
      error.add_note(
          str("in function '", call->callee, "', called at ", call->span.file_and_line()));
    }
  }
  if (depth > kMostNotes) {
    error.add_note(str("and ", counted(depth - kMostNotes, "more call")));
  }
  throw SourceError(std::move(error));
}

void fail_from(const OriginPtr& origin, const Error& cause) {
  if (!origin) {
    throw cause;
  }
  const std::string prefix = origin->callee.empty() ? "" : origin->callee + ": ";
  fail_in_calls(origin->span, origin->caller, cause.within(prefix));
}

}  // namespace graphrun
