#pragma once

#include <array>

#include "model/graph.hpp"
#include "support/random.hpp"

namespace cfgsmith {

// What a constraint is expected to want, so that few candidates are wasted. It never judges.
struct Style {
  bool vibrant = false;
  bool moreInteresting = false;
  bool allReachable = false;
  bool brokenRules = false;
  std::uint32_t maxSuccessors = 4;
};

// The weights behind one grown graph. Each graph draws its own, so that some are all loops, some
// all switches, some flat and some deep.
struct Policy {
  enum Node : std::uint8_t { Link, ExitFork, Selection, Switch, Loop, kNodeKinds };

  Style style;
  std::array<std::uint32_t, kNodeKinds> weights{};
  std::uint32_t maxDepth = 0;
  // Percentages.
  std::uint32_t deep = 0;  // A construct takes nearly all the room that there is.
  std::uint32_t flat = 0;  // A construct takes only a few blocks.
  std::uint32_t returns = 0;
  std::uint32_t joins = 0;  // Arms join early, and cases fall through.
  std::uint32_t forks = 0;  // An edge that could stand alone gets a second.
  std::uint32_t repeats = 0;
  std::uint32_t longContinues = 0;
  // The model takes the innermost loop and switch of a set, and so rejects some ordinary nestings.
  // A large graph would always meet one, unless it keeps out of them.
  bool avoidsQuirks = false;

  static Policy draw(const Style& style, BlockId size, Random& random);
};

}  // namespace cfgsmith
