// Cases like a reduced one, for finding out which of its ingredients its bug needs.
#pragma once

#include "harness/reduce/admissible.hpp"

namespace cfgsmith {

struct NearCopy {
  Case source;
  CaseTags tags;
};

// Copies of about its size that lack some of its tags, the nearest first.
std::vector<NearCopy> nearCopies(const Case& reduced, const Admissible& admissible);

// A random case with these tags, unless they are too rare. It has the reduced case's passes and, if
// `withFeatures`, its features and some more.
std::optional<NearCopy> caseWith(const CaseTags& tags, const Case& reduced, bool withFeatures,
                                 BlockId leastBlocks, const Admissible& admissible, Random& random);

}  // namespace cfgsmith
