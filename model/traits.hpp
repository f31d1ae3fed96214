// The kinds of control flow that a graph contains. They measure a corpus's variety, steer a
// campaign, and tell reduced findings apart.
#pragma once

#include <bitset>
#include <compare>
#include <span>
#include <string_view>

#include "model/graph.hpp"

namespace cfgsmith {

using TraitSet = std::bitset<32>;

std::span<const std::string_view> traitNames();
// Throws an InputError for a name that is unknown.
TraitSet traitsNamed(std::initializer_list<std::string_view> names);
TraitSet traitsOf(const Graph& graph);
// Where a graph shows the trait with this index.
std::vector<BlockId> blocksWithTrait(const Graph& graph, std::size_t trait);

struct Profile {
  BlockId loops = 0;
  BlockId selections = 0;
  BlockId switches = 0;
  BlockId returns = 0;

  static Profile of(const Graph& graph);
  auto operator<=>(const Profile&) const = default;
};

// The most headers around any block.
std::uint32_t nestingDepth(const Graph& graph);

}  // namespace cfgsmith
