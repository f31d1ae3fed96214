#include "harness/campaign/scheduler.hpp"

#include "generator/edits.hpp"
#include "generator/growth/source_grower.hpp"
#include "harness/campaign/priority.hpp"
#include "model/canonical.hpp"
#include "model/check.hpp"

namespace cfgsmith {
namespace {

// The tests, without a corpus, whose graph is just what glslang or DXC would make of some program.
constexpr std::uint32_t kFrontEndPercent = 25;
// The tests, with a corpus, whose graph is sure to be unedited. By priority alone edits would win.
constexpr std::uint32_t kUneditedPercent = 60;

// A front end spends four or five blocks on a loop, so its nests need more.
BlockId drawFrontEndSize(Random& random) {
  return random.oneIn(8) ? random.between(5, 40) : random.between(10, 30);
}

// Most bugs fit in a dozen blocks, and compile time grows faster than size.
BlockId drawSize(Random& random) {
  constexpr std::array<BlockId, 8> kLargest{8, 10, 12, 14, 18, 24, 24, 40};
  return random.between(5, random.pick(kLargest));
}

CallGraph drawSeed(const SchedulerOptions& options, BlockId size, Random& random) {
  if (!options.corpus.empty()) return random.pick(options.corpus);
  const Style style{.vibrant = random.oneIn(2),
                    .allReachable = !random.oneIn(4),
                    .maxSuccessors = random.oneIn(8) ? 7U : 4U};
  return CallGraph::of(Sampler(size, style).propose(Sampler::Grow, random));
}

// Edits that keep a graph valid lead to the shapes that no source language gives.
void wander(Graph& graph, std::uint32_t edits, Random& random) {
  for (; edits > 0; --edits) {
    Graph changed = graph;
    editSome(changed, random);
    if (clearlyValid(changed)) graph = std::move(changed);
  }
}

// A validator has little trouble with a graph that breaks many rules.
Graph nearMiss(const Graph& graph, Random& random) {
  static const PredicateSet kRules = RuleSet::specification().rules();
  Graph changed = graph;
  editSome(changed, random);
  if (failing(changed, kRules).count() <= 1) return changed;
  changed = graph;
  edit(changed, random);
  return changed;
}

std::vector<std::string> drawPasses(Random& random) {
  const auto steps = optimiserSteps();
  if (random.oneIn(3)) return {std::string(steps[random.oneIn(3) ? 1 : 0])};
  std::vector<std::string> passes(random.between(1, 8));
  for (std::string& pass : passes) pass = random.pick(steps.subspan(2));
  return passes;
}

Scheduled describeCase(Case testCase, bool isTest) {
  const CaseTags tags = CaseTags::of(testCase);
  return {std::move(testCase), isTest, tags};
}

Scheduled testOf(const CallGraph& seed, const SchedulerOptions& options, Random& random) {
  // A plain test now and then keeps findings that need no feature easy to see.
  Features features = random.oneIn(6) ? Features{} : Features::draw(random, false);
  if (random.oneIn(2))
    features.set(Feature::Phi, features.has(Feature::Phi) || features == Features());
  if (!seed.calls.empty()) features.set(Feature::Calls);
  if (options.features) features = features.bits() & options.features->bits();
  const SpirvVersion version{random.oneIn(2) ? 0 : random.below(kNewestSpirv.minor + 1)};
  return describeCase({Recipe::of(seed, features, version, random.next()), drawPasses(random)},
                      true);
}

Scheduled inSourceOrder(Scheduled test) {
  Features& features = test.testCase.recipe.features;
  if (!features.has(Feature::AnyBlockOrder)) return test;
  features.set(Feature::AnyBlockOrder, false);
  return describeCase(std::move(test.testCase), true);
}

Scheduled skeletonOf(Graph graph, Random& random) {
  return describeCase({{{std::move(graph)}, {}, random.oneIn(8) ? kNewestSpirv : SpirvVersion()}},
                      false);
}

}  // namespace

Scheduled schedule(const SchedulerOptions& options, const CampaignState& state,
                   std::uint64_t position) {
  // A validator costs a hundredth of a driver, so once drivers have had a start it gets the most.
  constexpr std::uint64_t kEvenCases = 1000;
  constexpr int kCandidates = 8;
  const std::uint64_t index = position * options.shards + options.shard;
  Random random(options.seed, index);
  if (index < options.corpus.size()) {
    const Graph& graph = options.corpus[index].functions[0];
    return options.forCompilers && clearlyValid(graph)
               ? testOf(options.corpus[index], options, random)
               : skeletonOf(graph, random);
  }
  const bool isTest =
      options.forCompilers &&
      (!options.forValidators || (position < kEvenCases ? position % 2 == 0 : random.oneIn(12)));
  const bool isFrontEnd = isTest && options.corpus.empty() && random.percent(kFrontEndPercent);
  const bool isUnedited =
      isFrontEnd || (!options.corpus.empty() && random.percent(kUneditedPercent));
  const BlockId size =
      options.blocks.value_or(isFrontEnd ? drawFrontEndSize(random) : drawSize(random));
  if (!isTest) {
    Graph graph = std::move(drawSeed(options, size, random).functions[0]);
    if (random.oneIn(4)) wander(graph, 4, random);
    return skeletonOf(canonical(random.oneIn(5) ? graph : nearMiss(graph, random)), random);
  }
  std::optional<Scheduled> chosen;
  double totalPriority = 0;
  for (int candidates = 0, tries = 0; candidates < kCandidates; ++tries) {
    CallGraph seed = isFrontEnd ? CallGraph::of(source::growFunction(size, random).graph)
                                : drawSeed(options, size, random);
    Graph& graph = seed.functions[0];
    if (!isUnedited && random.oneIn(2)) {
      Graph& edited = seed.calls.empty() ? graph : random.pick(seed.functions);
      wander(edited, random.between(2, 24), random);
    }
    // A test that cannot end is only compiled, which finds less.
    if (!terminates(graph) && tries < 4 * kCandidates && !random.oneIn(8)) continue;
    if (!clearlyValid(graph)) {
      if (tries < 8 * kCandidates) continue;
      return chosen ? std::move(*chosen) : skeletonOf(std::move(graph), random);
    }
    Scheduled candidate = testOf(canonical(seed), options, random);
    if (isFrontEnd) candidate = inSourceOrder(std::move(candidate));
    const double priority = priorityOf(candidate.tags, state);
    totalPriority += priority;
    if (random.fraction() * totalPriority <= priority) chosen = std::move(candidate);
    ++candidates;
  }
  return std::move(*chosen);
}

}  // namespace cfgsmith
