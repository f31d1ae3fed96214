#pragma once

#include "corpus/seed.hpp"

namespace cfgsmith {

// The indices, in order, of a small subset with the same coverage: every pair of traits that some
// valid graph has, every set of rules that some invalid graph breaks, and every scale of size,
// nesting, switch and call depth. What real shaders show is covered apart, and the largest graph
// stays. With `atLeast`, it goes on covering everything again, rarest first, until it has that
// many.
// Each graph is offered to `admits`, if given, as it is chosen.
std::vector<std::size_t> distil(const std::vector<Seed>& seeds, std::size_t atLeast = 0,
                                const std::function<bool(const Seed&)>& admits = {});

}  // namespace cfgsmith
