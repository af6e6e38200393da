#pragma once

#include <memory>
#include <string>

#include "format/text/source.h"

namespace graphrun {

struct Origin;
using OriginPtr = std::shared_ptr<const Origin>;

// The call in the user's model that something stems from.
struct Origin {
  Span span;
  // The operator or function that is called there, if any.
  std::string callee;
  // The call of the function that this one stands in.
  OriginPtr caller;
};

// Throws a SourceError with a note for each call that led there.
[[noreturn]] void fail_in_calls(const Span& span, const OriginPtr& caller, const Error& cause);

// As above, with the operator's name in front; with no origin, it throws a plain Error.
[[noreturn]] void fail_from(const OriginPtr& origin, const Error& cause);

}  // namespace graphrun
