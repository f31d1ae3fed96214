#include "generator/generate.hpp"
#include <tbb/task_arena.h>
#include <nlohmann/json.hpp>
#include "generator/statistics.hpp"
#include "model/canonical.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

constexpr std::uint64_t kAll = ~std::uint64_t{0};

const nlohmann::json& alloyCounts() {
  static const auto kCounts =
      nlohmann::json::parse(readFile(sourcePath("tests/fixtures/alloy-counts.json")));
  return kCounts;
}

Statistics statisticsOf(const std::vector<Graph>& graphs) {
  Statistics statistics(RuleSet::model());
  for (const Graph& graph : graphs) statistics.add(graph);
  return statistics;
}

void requireDistinctSolutions(const Constraint& constraint, BlockId size, std::uint64_t count,
                              const Search& search = {}) {
  const std::vector<Graph> graphs = generate(constraint, size, count, search);
  REQUIRE(statisticsOf(graphs).distinct.size() == count);
  REQUIRE(std::ranges::all_of(graphs, [&](const Graph& graph) {
    return graph.size() == size && constraint.satisfiedBy(graph);
  }));
}

void compareTableOfRulesBrokenAlone(BlockId largestProof) {
  for (const auto& row :
       alloyCounts()["fewest blocks that break this rule alone (null: none up to 8)"].items()) {
    INFO(row.key());
    const Constraint constraint = violating({row.key()});
    const BlockId fewest = row.value().is_null() ? 9 : row.value().get<BlockId>();
    for (BlockId size = 1; size < fewest && size <= largestProof; ++size)
      CHECK(generate(constraint, size, 1, {.all = true}).empty());
    if (fewest > 8) continue;
    CHECK(names(failing(generate(constraint, fewest, 1).at(0), RuleSet::model().rules())) ==
          Names{row.key()});
  }
}

}  // namespace

TEST_CASE("Enumeration reproduces Alloy's counts", "[generator][slow][CFGSMITH_LONG_TESTS]") {
  for (const auto& formula : alloyCounts()["distinct graphs"].items()) {
    for (const auto& row : formula.value().items()) {
      INFO(formula.key() << " at " << row.key());
      const auto graphs = generate(
          where(formula.key()), static_cast<BlockId>(std::stoul(row.key())), kAll, {.all = true});
      CHECK(graphs.size() == row.value());
      CHECK(statisticsOf(graphs).distinct.size() == graphs.size());
    }
  }
}

TEST_CASE("The model's first command has 229,476 graphs", "[.][exhaustive]") {
  REQUIRE(generate(where(kDefaultFormula), 8, kAll, {.all = true}).size() == 229'476);
}

TEST_CASE("The fewest blocks that break each rule alone match Alloy's",
          "[generator][slow][CFGSMITH_LONG_TESTS]") {
  compareTableOfRulesBrokenAlone(7);
}
TEST_CASE("Four rules cannot be broken alone in 8 blocks", "[.][exhaustive]") {
  compareTableOfRulesBrokenAlone(8);
}

TEST_CASE("Every way of asking finds the same graphs", "[generator]") {
  // The second has unreachable blocks, and the third irreducible cycles.
  for (const auto& [constraint, size] :
       {std::pair{where(kDefaultFormula), 6U},
        {where("Valid", RuleSet::model(), 1), 3U},
        {violating({"StructurallyAcyclic"}, RuleSet::model(), 2), 4U}}) {
    const auto all = statisticsOf(generate(constraint, size, kAll, {.all = true})).distinct;
    CHECK(all.size() > 10);
    CHECK(statisticsOf(generate(constraint, size, kAll)).distinct == all);
    CHECK(statisticsOf(generate(constraint, size, kAll, {.engine = Engine::Z3, .all = true}))
              .distinct == all);
  }
}

TEST_CASE("Sampling alone reaches all 339 six-block graphs", "[generator]") {
  const Constraint constraint = where(kDefaultFormula);
  Sampler sampler(6, styleFor(constraint));
  Random random(12);
  std::set<std::uint64_t> seen;
  for (int round = 0; round < 2'000'000 && seen.size() < 339; ++round) {
    const Graph graph = sampler.propose(sampler.chooseWay(random), random);
    if (constraint.satisfiedBy(graph) && seen.insert(Found::of(graph).fingerprint).second)
      sampler.found.add(graph, random);
  }
  REQUIRE(seen.size() == 339);
}

TEST_CASE("The first graphs are varied", "[generator]") {
  CHECK(statisticsOf(generate(where(kDefaultFormula), 7, 1000)).profiles.size() >= 18);
  CHECK(statisticsOf(generate(where(kDefaultFormula), 14, 10'000)).profiles.size() >= 200);
  CHECK(std::ranges::count(statisticsOf(generate(where("Valid"), 14, 20'000)).withTrait, 0) == 0);
  CHECK(statisticsOf(generate(where("Valid"), 300, 100)).deepest > 30);
}

TEST_CASE("Graphs have exactly the size and rules asked for", "[generator]") {
  for (const BlockId size : {8U, 14U, 65U, 300U})
    requireDistinctSolutions(where(kDefaultFormula), size, 200);
  requireDistinctSolutions(where(kDefaultFormula), 10'000, 1);
  requireDistinctSolutions(violating({"ValidBreakBlock"}), 2000, 2);
  requireDistinctSolutions(violating({"OutDegree", "EntryBlockIsNotTargeted"}), 20, 50);
  requireDistinctSolutions(where("Valid && !AllReachable", RuleSet::specification()), 10, 200);
  requireDistinctSolutions(where("Valid && #LoopHeader = 2 && no SwitchBlock"), 70, 10);
  requireDistinctSolutions(
      where("Valid && some s: SwitchBlock | s in continueConstruct[LoopHeader.continue]"), 10, 200);
  for (const BlockId size : {8U, 14U, 32U})
    requireDistinctSolutions(where(kDefaultFormula), size, 10, {.engine = Engine::Z3});
}

TEST_CASE("The solver finds what sampling cannot", "[generator]") {
  requireDistinctSolutions(
      where(
          "Valid && AllReachable && #exitBlocks = 1 && all b: Block - exitBlocks | #b.branch = 4"),
      7, 1);
}

TEST_CASE("The output depends on the seed, not on the threads", "[generator]") {
  for (const Engine engine : {Engine::Default, Engine::Z3}) {
    const auto run = [&](int threads, std::uint64_t seed) {
      return tbb::task_arena(threads).execute([&] {
        return generate(where(kDefaultFormula), 9, engine == Engine::Z3 ? 150 : 20'000,
                        {seed, engine});
      });
    };
    const bool sameForAnyThreads = run(1, 1) == run(2, 1);
    const bool sameForAnySeed = run(2, 1) == run(2, 2);
    CHECK(sameForAnyThreads);
    CHECK_FALSE(sameForAnySeed);
  }
}

TEST_CASE("Sampling and the solver together do not depend on the threads either", "[generator]") {
  const Constraint rare = where(
      "Valid && AllReachable && #LoopHeader = 2 && LoopHeader.continue in SwitchBlock && one "
      "exitBlocks");
  const auto run = [&](int threads) {
    return tbb::task_arena(threads).execute([&] { return generate(rare, 9, 300); });
  };
  const bool same = run(1) == run(2);
  CHECK(same);
}

TEST_CASE("Time goes by shares while nothing turns up, and then to what pays", "[generator]") {
  struct Steady : Method {
    explicit Steady(Work each) : perGraph(each) {}
    Work step(Work allowance, const Deadline& /*deadline*/) override {
      found.resize((spent + allowance) / perGraph - spent / perGraph);
      spent += allowance;
      return allowance;
    }
    Work perGraph;
    Work spent = 0;
  };
  const auto ratio = [](Work firstPerGraph) {
    Scheduler scheduler;
    auto& first = static_cast<Steady&>(scheduler.add(std::make_unique<Steady>(firstPerGraph), 1));
    auto& second = static_cast<Steady&>(scheduler.add(std::make_unique<Steady>(kAnyWork), 4));
    for (int round = 0; round < 300; ++round) scheduler.round([](Found&) { return true; }, {});
    return static_cast<double>(second.spent) / static_cast<double>(first.spent);
  };
  CHECK(std::abs(ratio(kAnyWork) - 4) < 0.2);
  CHECK(ratio(100) < 0.1);
}

TEST_CASE("A full set of fingerprints still never admits a repeat", "[generator]") {
  SeenSet seen(100, 1 << 16);
  int admitted = 0;
  for (Random first(13); admitted < 1000;) admitted += seen.insert(first.next()) ? 1 : 0;
  REQUIRE_FALSE(seen.isExact());
  Random again(13);
  for (int round = 0; round < 1000; ++round) REQUIRE_FALSE(seen.insert(again.next()));
}

}  // namespace cfgsmith::test
