#include "harness/campaign/scheduler.hpp"

#include "generator/generate.hpp"
#include "model/canonical.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {
namespace {

// Visits the cases of a campaign that finds nothing, but learns what it has tried.
void forEachCase(const SchedulerOptions& options, GraphSupply& graphs, std::uint64_t count,
                 const std::function<void(const Scheduled&)>& visit) {
  const auto tried = std::make_shared<Steering::TraitCounts>();
  const Steering steering({}, tried, {}, false);
  for (std::uint64_t position = 0; position < count;) {
    const Stock stock =
        graphs.stock({options.indexAt(position), options.shards, count - position}, {}, [] {});
    REQUIRE(stock.cases > 0);
    for (const std::uint64_t end = position + stock.cases; position < end; ++position) {
      const Scheduled scheduled = offersTest(options, graphs, position)
                                      ? scheduleTest(options, graphs, steering, position)
                                      : scheduleSkeleton(options, graphs, position);
      ++(*tried)[static_cast<std::uint32_t>(scheduled.tags.traits().to_ulong())];
      visit(scheduled);
    }
  }
}

std::vector<Graph> graphsTried(const SchedulerOptions& options, std::uint64_t count, int jobs = 1) {
  std::vector<Graph> graphs;
  forEachCase(options, *supplyFor(options, jobs), count, [&](const Scheduled& scheduled) {
    graphs.push_back(scheduled.testCase.recipe.subject());
  });
  return graphs;
}

std::size_t distinctAmong(const std::vector<Graph>& graphs) {
  std::set<std::uint64_t> prints;
  for (const Graph& graph : graphs) prints.insert(fingerprint(canonical(graph)));
  return prints.size();
}

bool allMeet(const std::vector<Graph>& graphs, const Constraint& constraint) {
  return std::ranges::all_of(graphs,
                             [&](const Graph& graph) { return constraint.satisfiedBy(graph); });
}

// Notes the front ends' graphs among those that it passes on.
struct WatchedSupply : GraphSupply {
  std::unique_ptr<GraphSupply> grown = grownGraphs(std::nullopt);
  mutable std::vector<Graph> fromFrontEnds;

  Offer offer(std::uint64_t index, Audience audience, Random& random) const override {
    fromFrontEnds.clear();
    return {[this, inner = grown->offer(index, audience, random)] {
      Candidate candidate = inner.draw();
      if (candidate.lineage != Lineage::Any) fromFrontEnds.push_back(candidate.functions[0]);
      return candidate;
    }};
  }
};

const std::string kLoopWithBreak = "e:h h:b/Lm,c b:x,j/Sj x:m j:c c:h m:";

}  // namespace

TEST_CASE("Rare features that are named together often meet in one test", "[harness]") {
  const Features both{Feature::Int16, Feature::Atomics};
  const SchedulerOptions options{.seed = 4, .features = both};
  const auto graphs = supplyFor(options, 1);
  int meetings = 0;
  for (std::uint64_t position = 0; position < 200; ++position) {
    const Features drawn = scheduleTest(options, *graphs, {}, position).testCase.recipe.features;
    meetings += both.without(drawn) == Features() ? 1 : 0;
  }
  CHECK(meetings > 40);
}

TEST_CASE("A packed test has other widths of integer only if its pack's first has", "[harness]") {
  const SchedulerOptions options{.seed = 5};
  const auto graphs = supplyFor(options, 1);
  Steering steering;
  steering.getsPacks = true;
  const auto narrowAfter = [&](const Features& features) {
    const Case leader{Recipe::of(graphOf("e:"), features | Features{Feature::HashedPath}, {}, 0)};
    int count = 0;
    for (std::uint64_t position = 200; position < 500; ++position) {
      const Features drawn =
          scheduleTest(options, *graphs, steering, position, &leader).testCase.recipe.features;
      count += drawn.has(Feature::HashedPath) && drawn.has(Feature::Int16) ? 1 : 0;
    }
    return count;
  };
  CHECK(narrowAfter({}) == 0);
  CHECK(narrowAfter({Feature::Int16}) > 50);
}

TEST_CASE("A target gets no test of a later version than it reads", "[harness]") {
  const SchedulerOptions options{.seed = 3};
  const auto graphs = supplyFor(options, 1);
  Steering steering;
  steering.target.capabilities.newestSpirv = {3};
  std::set<std::uint32_t> minors;
  for (std::uint64_t position = 0; position < 100; ++position)
    minors.insert(scheduleTest(options, *graphs, steering, position).testCase.recipe.version.minor);
  CHECK(minors == std::set<std::uint32_t>{0, 1, 2, 3});
}

TEST_CASE("A quarter of tests have a front end's graph, as it is", "[harness][supply]") {
  WatchedSupply graphs;
  int asCompiled = 0;
  int reordered = 0;
  forEachCase({.forValidators = false}, graphs, 2000, [&](const Scheduled& scheduled) {
    const Recipe& recipe = scheduled.testCase.recipe;
    if (std::ranges::count(graphs.fromFrontEnds, recipe.subject()) == 0) return;
    ++asCompiled;
    reordered += recipe.features.has(Feature::AnyBlockOrder) ? 1 : 0;
  });
  CAPTURE(asCompiled);
  CHECK((asCompiled > 440 && asCompiled < 560));
  CHECK(reordered == 0);
}

TEST_CASE("A corpus goes on being tested as it is, beside its edits", "[harness][supply]") {
  const Graph given = canonical(graphOf(kLoopWithBreak));
  const std::vector<Graph> tried =
      graphsTried({.corpus = {CallGraph::of(given)}, .forValidators = false}, 1000);
  CHECK(std::ranges::count(tried, given) >= 500);
  CHECK(distinctAmong(tried) > 50);
}

TEST_CASE("Under a constraint, cases have distinct graphs of many sizes that meet it",
          "[harness][supply]") {
  SchedulerOptions options{.query = {{where("Valid && #LoopHeader = 2")}}};
  const std::vector<Graph> tried = graphsTried(options, 200);
  CHECK(allMeet(tried, options.query->constraint));
  CHECK(distinctAmong(tried) == tried.size());
  std::set<BlockId> sizes;
  for (const Graph& graph : tried) sizes.insert(graph.size());
  CHECK(sizes.size() > 10);
  CHECK(graphsTried(options, 200, 3) == tried);
}

TEST_CASE("Each shard searches for graphs of its own", "[harness][supply]") {
  SchedulerOptions options{.shards = 2, .blocks = 14, .query = {{where(kDefaultFormula)}}};
  std::vector<Graph> tried = graphsTried(options, 50);
  options.shard = 1;
  std::ranges::copy(graphsTried(options, 50), std::back_inserter(tried));
  CHECK(distinctAmong(tried) > 95);
}

TEST_CASE("Graphs that have run out are all used again", "[harness][supply]") {
  const Constraint constraint = where("Valid && AllReachable && Vibrant && some LoopHeader");
  const std::size_t existing = generate(constraint, 3, ~std::uint64_t{0}).size();
  const std::vector<Graph> tried =
      graphsTried({.blocks = 3, .query = {{constraint}}}, 30 * existing);
  const auto again = tried.begin() + static_cast<std::ptrdiff_t>(existing);
  CHECK(allMeet(tried, constraint));
  CHECK(distinctAmong({tried.begin(), again}) == existing);
  CHECK(distinctAmong({again, tried.end()}) == existing);
}

TEST_CASE("Compilers get only the clearly valid graphs of a constraint", "[harness][supply]") {
  SchedulerOptions options{.blocks = 7, .query = {{where("some LoopHeader")}}};
  for (const bool hasValidator : {true, false}) {
    options.forValidators = hasValidator;
    int skeletons = 0;
    forEachCase(options, *supplyFor(options), 300, [&](const Scheduled& scheduled) {
      REQUIRE(scheduled.isTest == clearlyValid(scheduled.testCase.recipe.subject()));
      skeletons += scheduled.isTest ? 0 : 1;
    });
    CHECK((skeletons > 0) == hasValidator);
  }
}

TEST_CASE("A constraint filters a corpus and its edits", "[harness][supply]") {
  const SchedulerOptions options{
      .corpus = {CallGraph::of(graphOf("e:a,m/Sm a:m m:")), CallGraph::of(graphOf(kLoopWithBreak))},
      .query = {{where("one LoopHeader && no SwitchBlock")}}};
  const std::vector<Graph> tried = graphsTried(options, 200);
  CHECK(tried[0] == graphOf(kLoopWithBreak));
  CHECK(allMeet(tried, options.query->constraint));
  CHECK(distinctAmong(tried) > 30);
}

}  // namespace cfgsmith::test
