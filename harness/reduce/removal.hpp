#pragma once

#include "harness/reduce/admissible.hpp"
#include "harness/reduce/shrink.hpp"
#include "support/deadline.hpp"

namespace cfgsmith {

// A lighter graph that lacks the trait with this index, and as few others as can be.
std::optional<Shrunk> withoutTrait(Shrunk whole, std::size_t trait, const Admissible& admissible,
                                   const Deadline& deadline);

// The case with one ingredient taken out, and as much of the rest left as can be. Taking out calls
// gives one case for each function. There is none if the graph cannot do without it, or if the time
// runs out.
std::vector<Case> without(const Case& source, const CaseTags& tag, const Admissible& admissible,
                          const Deadline& deadline);

}  // namespace cfgsmith
