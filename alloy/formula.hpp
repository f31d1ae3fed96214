#pragma once

#include <memory>

#include "alloy/term.hpp"
#include "alloy/world.hpp"

namespace cfgsmith::alloy {

struct Bounds {
  std::uint32_t sequenceLength = 4;
  unsigned bitWidth = 4;  // Sets only what `Int` ranges over: arithmetic never wraps.
};

// A closed formula, ready to evaluate.
struct Formula {
  std::shared_ptr<const TermStore> store;
  const Term* root = nullptr;
  Bounds bounds;

  // Throws an InputError if the work passes a generous limit.
  [[nodiscard]] Bit valueIn(const World& world) const;
  [[nodiscard]] bool holdsFor(const Graph& graph) const;
};

}  // namespace cfgsmith::alloy
