#pragma once

#include "emit/program/recipe.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

// Half the time every feature is as likely as not, so that rare ones meet.
inline Recipe anyRecipe(Random& random, bool portable = false) {
  const Graph graph = renamed(clearlyValidGraph(random.between(2, 20), random), random);
  Features features = Features::draw(random, portable);
  if (!portable && random.oneIn(2)) {
    using enum Feature;
    const Features staged{Fragment, Kill,         Terminate,   Demote,
                          Vertex,   StageOutputs, Derivatives, HelperInvocations};
    features = Features::Bits(random.next());
    features =
        features.without(staged.bits() & Features::Bits(random.oneIn(2) ? ~0ULL : random.next()));
  }
  if (features.has(Feature::HashedPath) && random.oneIn(3))
    features = features.without(kNeedsOwnPipeline);
  return Recipe::of(graph, features, {random.below(7)}, random.next());
}

// As a campaign draws those that it packs.
inline Recipe hashedRecipe(Random& random, SpirvVersion version = {}) {
  while (true) {
    const Features features = Features::draw(random, false).without(kNeedsOwnPipeline);
    const Graph graph = clearlyValidGraph(random.between(5, 24), random);
    if (terminates(graph))
      return Recipe::of(graph, features | Features{Feature::HashedPath}, version, random.next());
  }
}

// As a campaign draws them, when it has data flow and the graph can return.
inline Recipe dataFlowRecipe(Random& random, const Features& more = {}) {
  while (true) {
    const Features features = Features::draw(random, false);
    const Graph graph = clearlyValidGraph(random.between(5, 24), random);
    if (features.has(Feature::SparseVariables) && terminates(graph))
      return Recipe::of(graph, features | more, {random.below(7)}, random.next());
  }
}

}  // namespace cfgsmith::test
