// Helpers for lists in which zeros are left out.
#pragma once

#include "engine/graph/primitive.h"

namespace graphrun {

void accumulate(std::optional<Array>& sum, const Array& term);

Flags presence(const Tangents& tangents);
Arrays present(const Tangents& tangents);
// The reverse of the two above.
Tangents spaced_out(const Arrays& arrays, const Flags& flags);

Arrays or_zeros(const Tangents& tangents, const Types& types);

// Where either is set.
Flags either(Flags a, const Flags& b);
// "0110"
std::string flags_text(const Flags& flags);

}  // namespace graphrun
