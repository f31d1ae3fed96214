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

// The graph that a formula speaks of: a given one, or any that an encoding can spell.
struct World {
  std::function<Relation(std::size_t word, std::span<const Relation* const> arguments)> word;
  std::function<Bit(PredicateId)> predicate;
};

World worldOf(Encoding& encoding);
bool withWorldOf(const Graph& graph, const std::function<bool(const World&)>& use);

}  // namespace cfgsmith::alloy
