#include "emit/module_features.hpp"

#include "emit/test.hpp"
#include "tests/emit/recipes.hpp"

namespace cfgsmith::test {

TEST_CASE("features read off a module are those that its program used", "[emit]") {
  using enum Feature;
  // A recipe has these whether or not any block ends up with them.
  const Features perhapsUnused{Calls, Derivatives};
  Random random(71);
  Features seen;
  for (int round = 0; round < 400; ++round) {
    const Test test = makeTest(makeProgram(anyRecipe(random)));
    const Features read = featuresOf(test.module);
    Features used = test.features.bits() & kShownByModules.bits();
    if (used.has(WideLiterals)) used.set(Int64);
    if (used.has(Ballots) && read.has(SubgroupOperations)) used.set(SubgroupOperations);
    CHECK(read.names() == used.without(perhapsUnused.without(read)).names());
    seen = seen | read;
  }
  CHECK(seen.names() == kShownByModules.names());
}

}  // namespace cfgsmith::test
