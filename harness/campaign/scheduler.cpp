#include "harness/campaign/scheduler.hpp"

#include "generator/supply/variation.hpp"
#include "harness/campaign/priority.hpp"

namespace cfgsmith {
namespace {

std::vector<std::string> drawPasses(const Features& features, Random& random) {
  const auto steps = optimiserSteps();
  if (random.oneIn(3)) return {std::string(steps[random.oneIn(3) ? 1 : 0])};
  std::vector<std::string> passes(random.between(1, 8));
  for (std::string& pass : passes) pass = random.pick(steps.subspan(2));
  // Most passes can do nothing with variables that are still in memory.
  if (features.has(Feature::SparseVariables) && random.oneIn(2))
    passes.insert(passes.begin(), "--ssa-rewrite");
  return passes;
}

Scheduled describeCase(Case testCase, bool isTest) {
  const CaseTags tags = CaseTags::of(testCase);
  return {std::move(testCase), isTest, tags};
}

// Plain tests run and reduce in half the time, and a bug that they show would spoil the others too.
// So a campaign opens with them, and for longer if they find something. A user who names graphs or
// features gets those at once.
bool isOpening(const SchedulerOptions& options, const CampaignState& state,
               std::uint64_t position) {
  // A stall of the machine must not change what a seed gives.
  const auto isFirm = [](const auto& entry) {
    return entry.second.finding.fault.circumstance == Fault::Circumstance::None;
  };
  const bool hasFound = std::ranges::any_of(state.suspects, isFirm) ||
                        std::ranges::any_of(state.groups, &Group::isNew);
  return position < (hasFound ? 160 : 32) && options.corpus.empty() && !options.query &&
         !options.features;
}

Features drawFeatures(bool isFromFrontEnd, Random& random) {
  // Compilers see a front end's bare shapes every day, so what is left to go wrong needs data.
  while (isFromFrontEnd) {
    const Features features = Features::draw(random, false);
    if (features.has(Feature::SparseVariables)) return features.without({Feature::AnyBlockOrder});
  }
  // A plain test now and then keeps findings that need no feature easy to see.
  Features features = random.oneIn(6) ? Features{} : Features::draw(random, false);
  if (random.oneIn(2))
    features.set(Feature::Phi, features.has(Feature::Phi) || features == Features());
  return features;
}

Scheduled testOf(const CallGraph& seed, Features features, const SchedulerOptions& options,
                 Random& random) {
  if (!seed.calls.empty()) features.set(Feature::Calls);
  if (options.features) {
    features = features.bits() & options.features->bits();
    // Otherwise a rare feature would stay rare, though it was asked for by name.
    const std::vector<std::string> names = options.features->names();
    if (!names.empty() && !random.oneIn(4))
      features = features | Features::named({random.pick(names)});
  }
  // Hardware only compiles a loop with no guard, but that is the kind that gets unrolled.
  if (options.forHardware && !random.oneIn(4)) features.set(Feature::LoopGuards);
  const SpirvVersion version{random.oneIn(2) ? 0 : random.below(kNewestSpirv.minor + 1)};
  return describeCase(
      {Recipe::of(seed, features, version, random.next()), drawPasses(features, random)}, true);
}

std::optional<SpirvVersion> versionAsked(const SchedulerOptions& options) {
  return options.query ? options.query->version : std::nullopt;
}

Scheduled skeletonOf(Graph graph, const SchedulerOptions& options, Random& random) {
  const SpirvVersion drawn = random.oneIn(8) ? kNewestSpirv : SpirvVersion();
  return describeCase({{{std::move(graph)}, {}, versionAsked(options).value_or(drawn)}}, false);
}

CallGraph shaderOf(Candidate candidate, const SchedulerOptions& options) {
  CallGraph shader{std::move(candidate.functions)};
  if (candidate.origin) shader.calls = options.corpus[*candidate.origin].calls;
  return shader;
}

Scheduled chooseTest(const Offer& offer, const Features& unwanted, const SchedulerOptions& options,
                     const CampaignState& state, Random& random) {
  constexpr int kCandidates = 8;
  std::optional<Scheduled> chosen;
  double totalPriority = 0;
  for (int candidates = 0, tries = 0; candidates < kCandidates; ++tries) {
    Candidate drawn = offer.draw();
    Graph& graph = drawn.functions[0];
    // A test that cannot end is only compiled, which finds less.
    if (!terminates(graph) && tries < 4 * kCandidates && !random.oneIn(8)) continue;
    if (!clearlyValid(graph)) {
      if (tries < 8 * kCandidates) continue;
      return chosen ? std::move(*chosen) : skeletonOf(std::move(graph), options, random);
    }
    const Features features = drawFeatures(drawn.isFromFrontEnd, random).without(unwanted);
    Scheduled candidate =
        testOf(canonical(shaderOf(std::move(drawn), options)), features, options, random);
    const double priority = priorityOf(candidate.tags, state);
    totalPriority += priority;
    if (random.fraction() * totalPriority <= priority) chosen = std::move(candidate);
    ++candidates;
  }
  return std::move(*chosen);
}

}  // namespace

Scheduled schedule(const SchedulerOptions& options, const GraphSupply& graphs,
                   const CampaignState& state, std::uint64_t position) {
  // A validator costs a hundredth of a driver, so once drivers have had a start it gets the most.
  constexpr std::uint64_t kEvenCases = 1000;
  const std::uint64_t index = options.indexAt(position);
  Random random(options.seed, index);
  const bool isTest =
      options.forCompilers &&
      (!options.forValidators || (position < kEvenCases ? position % 2 == 0 : random.oneIn(12)));
  const bool opens = isOpening(options, state, position);
  const Audience compilers = opens ? Audience::PlainTests : Audience::Compilers;
  const Offer offer = graphs.offer(index, isTest ? compilers : Audience::Validators, random);
  if (isTest && !offer.isFixed)
    return chooseTest(offer, opens ? kDataFlow : Features(), options, state, random);
  Candidate only = offer.draw();
  if (offer.isFixed && options.forCompilers &&
      clearlyValid(only.functions[0], versionAsked(options).value_or(SpirvVersion())))
    return testOf(shaderOf(std::move(only), options), drawFeatures(false, random), options, random);
  return skeletonOf(std::move(only.functions[0]), options, random);
}

std::unique_ptr<GraphSupply> supplyFor(const SchedulerOptions& options, int jobs) {
  std::optional<Constraint> constraint;
  if (const auto& query = options.query) {
    // Without a validator, any other graph would be for nobody.
    constraint = options.forValidators ? query->constraint : forCompilers(query->constraint);
    if (options.corpus.empty())
      return searchedGraphs({*constraint, options.blocks, query->engine, options.seed, jobs});
  }
  if (options.corpus.empty()) return grownGraphs(options.blocks);
  std::vector<std::vector<Graph>> shaders;
  shaders.reserve(options.corpus.size());
  for (const CallGraph& shader : options.corpus) shaders.push_back(shader.functions);
  return corpusGraphs(std::move(shaders), std::move(constraint));
}

}  // namespace cfgsmith
