#pragma once

#include "generator/sampler.hpp"

namespace cfgsmith {

// The graph nearest to meeting the constraint's built-in predicates, sure and likely, that a local
// search of about `blockBudget` blocks' worth of candidates finds. It often meets them.
Graph climb(const Sampler& sampler, const Constraint& constraint, std::size_t blockBudget,
            Random& random);

}  // namespace cfgsmith
