#include "harness/triage/links.hpp"

#include "tests/helpers.hpp"

namespace cfgsmith::test {

TEST_CASE("Sharing only a partial trigger of features does not link two bugs", "[harness]") {
  const TargetInfo naga{.name = "naga"};
  const auto live = [&](const std::string& name) {
    return LiveFinding{name, &naga, Finding::load(sourcePath("corpus/regressions/" + name))};
  };
  LiveFinding modulo = live("naga-modulo-through-floats");
  LiveFinding negation = live("naga-unsigned-negation");
  REQUIRE(modulo.finding.trigger.needed == negation.finding.trigger.needed);
  CHECK_FALSE(mayBeLinked(modulo, negation));
  modulo.finding.trigger.extent = negation.finding.trigger.extent = Trigger::Extent::Complete;
  CHECK(mayBeLinked(modulo, negation));
}

}  // namespace cfgsmith::test
