#include "harness/campaign/scheduler.hpp"
#include "support/files.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

TEST_CASE("A rare feature is common in a campaign that names it", "[cli]") {
  const ScratchFolder folder;
  writeTool(folder, "! has OpTypeImage || echo >> with-images");
  REQUIRE(shell(folder, "cfgsmith fuzz --out f --seed 1 --count 60 --features images" + kToolTarget)
              .status == 0);
  CHECK(readFile(folder / "with-images").size() > 12);
}

TEST_CASE("A campaign opens with plain tests, and then has data flow in about half", "[cli]") {
  const SchedulerOptions options{.seed = 5, .forValidators = false};
  const auto graphs = supplyFor(options, 1);
  const auto withDataFlow = [&](std::uint64_t from, std::uint64_t to) {
    int count = 0;
    for (std::uint64_t position = from; position < to; ++position)
      count +=
          scheduleTest(options, *graphs, {}, position).tags.features().has(Feature::SparseVariables)
              ? 1
              : 0;
    return count;
  };
  CHECK(withDataFlow(0, 32) == 0);
  const int later = withDataFlow(32, 232);
  CHECK((later > 80 && later < 130));
}

}  // namespace cfgsmith::test
