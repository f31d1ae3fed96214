#pragma once

#include "model/graph.hpp"

namespace cfgsmith {

// The indices, in order, of a small subset with the same coverage: every pair of traits that some
// valid graph has, and every set of rules that some invalid graph breaks. With `atLeast`, it goes
// on adding the graphs least like those chosen until it has that many.
std::vector<std::size_t> distil(const std::vector<Graph>& graphs, std::size_t atLeast = 0);

}  // namespace cfgsmith
