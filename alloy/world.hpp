#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "alloy/relation.hpp"
#include "solver/encoding.hpp"

namespace cfgsmith::alloy {

// A name that the graph gives a value to.
struct Word {
  std::string_view name;
  unsigned arity;
  unsigned parameters = 0;  // Each is a set of blocks.
};

// The signatures and fields come first, and are all that an .als file takes from cfgsmith.
std::span<const Word> vocabulary();
inline constexpr std::size_t kSignatureWords = 9;
// These need no path to be followed, so they cost little however the blocks are numbered.
inline constexpr std::size_t kPlainWords = 11;

// The graph that a formula speaks of: a given one, or any that an encoding can spell.
struct World {
  std::function<Relation(std::size_t word, std::span<const Relation* const> arguments)> word;
  std::function<Bit(PredicateId)> predicate;
  std::function<BlockId(BlockId atom)> block = std::identity();  // Its number in the graph.
};

World worldOf(Encoding& encoding);
// It has only the plain words.
World plainWorldOf(GraphVariables& graph);
bool withWorldOf(const Graph& graph, const std::function<bool(const World&)>& use);

}  // namespace cfgsmith::alloy
