#include "harness/campaign/scheduler.hpp"

#include "emit/program/termination.hpp"
#include "generator/supply/variation.hpp"

namespace cfgsmith {
namespace {

std::vector<std::string> drawPasses(const Features& features, Random& random) {
  const auto steps = optimiserSteps();
  if (random.oneIn(3)) return {std::string(steps[random.oneIn(3) ? 1 : 0])};
  std::vector<std::string> passes(random.between(1, 8));
  for (std::string& pass : passes) {
    // Few other tests give the loop passes anything to do.
    const bool isForLoops = features.has(Feature::RegularLoops) && random.oneIn(2);
    do pass = random.pick(steps.subspan(2));
    while (isForLoops && !pass.starts_with("--loop-"));
  }
  // Most passes can do nothing with variables that are still in memory.
  if (features.has(Feature::SparseVariables) && random.oneIn(2))
    passes.insert(passes.begin(), "--ssa-rewrite");
  return passes;
}

Features drawFeatures(Lineage lineage, Random& random) {
  if (lineage == Lineage::LoopNest) {
    return drawFeatures(Lineage::FrontEnd, random).without({Feature::LoopGuards}) |
           Features{Feature::RegularLoops};
  }
  // Compilers see a front end's bare shapes every day, so what is left to go wrong needs data.
  while (lineage == Lineage::FrontEnd) {
    const Features features = Features::draw(random, false);
    if (features.has(Feature::SparseVariables)) return features.without({Feature::AnyBlockOrder});
  }
  // A plain test now and then keeps findings that need no feature easy to see.
  Features features = random.oneIn(6) ? Features{} : Features::draw(random, false);
  if (random.oneIn(2))
    features.set(Feature::Phi, features.has(Feature::Phi) || features == Features());
  return features;
}

std::optional<SpirvVersion> versionAsked(const SchedulerOptions& options) {
  return options.query ? options.query->version : std::nullopt;
}

Scheduled skeletonOf(Graph graph, const SchedulerOptions& options, Random& random) {
  const SpirvVersion drawn = random.oneIn(8) ? kNewestSpirv : SpirvVersion();
  Case skeleton{{{std::move(graph)}, {}, versionAsked(options).value_or(drawn)}};
  const CaseTags tags = CaseTags::of(skeleton);
  return {std::move(skeleton), false, tags};
}

CallGraph shaderOf(Candidate candidate, const SchedulerOptions& options) {
  CallGraph shader{std::move(candidate.functions)};
  if (candidate.origin) shader.calls = options.corpus[*candidate.origin].calls;
  return shader;
}

// The last three would cost a driver as much as the rest of a pack's test several times over.
Features leftOutOfPacks() {
  return kNeedsOwnPipeline | Features{Feature::Atomics, Feature::Aliasing, Feature::ManyVariables};
}

// Draws the test at one position for one target.
class TestChooser {
 public:
  TestChooser(const SchedulerOptions& options, const Steering& steering, std::uint64_t position,
              const Case* packLeader)
      : options_(options),
        steering_(steering),
        packLeader_(packLeader),
        index_(options.indexAt(position)),
        random_(options.seed, index_),
        // Plain tests run and reduce in half the time, and a bug that they show would spoil the
        // others too. So a campaign opens with them, and for longer if they find something. A user
        // who names graphs or features gets those at once.
        opens_(position < (steering.hasFailed ? 160 : 32) && options.corpus.empty() &&
               !options.query && !options.features),
        // So at most one test in n may waste n times the allowance, whatever else speaks for it.
        tolerance_(kAllowedWaste / random_.fraction()),
        singleRoll_(steering.getsPacks ? random_.below(100) : 0) {}

  Scheduled from(const GraphSupply& graphs) {
    // What a single test costs more than a packed one, in those.
    constexpr double kCostOfSingle = 3;
    const bool isFixed = graphs.isFixed(index_);
    const Offer offer =
        graphs.offer(index_, opens_ ? Audience::PlainTests : Audience::Compilers, random_);
    drawFrom(offer, isFixed);
    // A known bug may strike every hashed test.
    if (!isTolerable() && leastWaste_ > kCostOfSingle && std::exchange(singleRoll_, 0) != 0)
      drawFrom(offer, isFixed);
    return std::move(*best_);
  }

 private:
  static constexpr double kAllowedWaste = 0.06;

  [[nodiscard]] bool isTolerable() const { return best_ && leastWaste_ <= tolerance_; }

  void drawFrom(const Offer& offer, bool isFixed) {
    constexpr int kMostGraphs = 6;
    const SpirvVersion version =
        isFixed ? versionAsked(options_).value_or(SpirvVersion()) : SpirvVersion();
    for (int draw = 0; draw < (isFixed ? 1 : kMostGraphs) && !isTolerable(); ++draw) {
      Candidate candidate = isFixed ? offer.draw() : bestOf(offer);
      if (!clearlyValid(candidate.functions[0], version)) {
        if (!best_) best_ = skeletonOf(std::move(candidate.functions[0]), options_, random_);
        return;
      }
      const Lineage lineage = candidate.lineage;
      const CallGraph shader = shaderOf(std::move(candidate), options_);
      drawTests(isFixed ? shader : canonical(shader), lineage);
    }
  }

  // One of a few graphs, by their priority. It is clearly valid unless none was.
  Candidate bestOf(const Offer& offer) {
    constexpr int kCandidates = 8;
    std::optional<Candidate> chosen;
    double totalPriority = 0;
    for (int candidates = 0, tries = 0; candidates < kCandidates; ++tries) {
      Candidate drawn = offer.draw();
      const Graph& graph = drawn.functions[0];
      // A test that cannot end is only compiled, which finds less.
      if (!terminates(graph) && tries < 4 * kCandidates && !random_.oneIn(8)) continue;
      if (!clearlyValid(graph)) {
        if (tries < 8 * kCandidates) continue;
        return chosen ? std::move(*chosen) : drawn;
      }
      ++candidates;
      TraitSet traits;
      for (const Graph& function : drawn.functions) traits |= traitsOf(function);
      const double priority =
          steering_.wasteOn(CaseTags(traits)) > tolerance_ ? 0 : steering_.priorityOf(traits);
      totalPriority += priority;
      if (random_.fraction() * totalPriority <= priority) chosen = std::move(drawn);
    }
    return std::move(*chosen);
  }

  void drawTests(const CallGraph& shader, Lineage lineage) {
    constexpr int kMostTests = 3;
    for (int draw = 0; draw < kMostTests && !isTolerable(); ++draw) {
      Case test = testOf(shader, lineage);
      const CaseTags tags = CaseTags::of(test);
      const bool takesPasses = steering_.target.capabilities.takesPasses;
      const CaseTags seen = takesPasses ? tags : tags - CaseTags({}, {}, test.passes);
      const double waste = steering_.wasteOn(seen);
      if (best_ && waste >= leastWaste_) continue;
      best_ = {std::move(test), true, seen};
      leastWaste_ = waste;
    }
  }

  Features featuresFor(const CallGraph& shader, Lineage lineage) {
    Features features = drawFeatures(lineage, random_).without(opens_ ? kDataFlow : Features());
    if (!shader.calls.empty()) features.set(Feature::Calls);
    if (options_.features) {
      features = features.bits() & options_.features->bits();
      // Otherwise rare features would stay rare, and never meet, though they were asked for by
      // name.
      const std::vector<std::string> names = options_.features->names();
      for (std::uint32_t left = names.empty() ? 0 : random_.below(4); left > 0; --left)
        features = features | Features::named({random_.pick(names)});
    }
    // Hardware only compiles a loop with no guard, but that is the kind that gets unrolled.
    if (steering_.target.hardware && !random_.oneIn(4)) features.set(Feature::LoopGuards);
    return features;
  }

  // Stores and an entry point of its own change what a compiler does, so some tests keep them.
  [[nodiscard]] bool staysSingle(const Features& features) const {
    if (!steering_.getsPacks || singleRoll_ < 2) return true;
    return features.meets(leftOutOfPacks()) && (options_.features || singleRoll_ < 11);
  }

  // A larger graph needs more decisions than a word holds, and gains little from a pack.
  [[nodiscard]] bool suitsPack(const Recipe& recipe) const {
    constexpr BlockId kMostHashedBlocks = 64;
    return recipe.blockCount() <= kMostHashedBlocks &&
           std::ranges::all_of(recipe.functions, terminates) &&
           (!steering_.target.hardware ||
            std::ranges::all_of(outline(recipe).functions, alwaysEnds));
  }

  Case testOf(const CallGraph& shader, Lineage lineage) {
    const Features features = featuresFor(shader, lineage);
    const Capabilities& can = steering_.target.capabilities;
    const SpirvVersion version =
        std::min(can.newestSpirv,
                 SpirvVersion{random_.oneIn(2) ? 0 : random_.below(kNewestSpirv.minor + 1)});
    const std::uint64_t seed = random_.next();
    std::vector<std::string> passes = drawPasses(features, random_);
    if (!staysSingle(features)) {
      // The newest version forbids some graphs, so not every test could join its pack.
      const SpirvVersion shared = packLeader_ != nullptr
                                      ? packLeader_->recipe.version
                                      : std::min(version, SpirvVersion{kNewestSpirv.minor - 1});
      Features kept = features.without(leftOutOfPacks() | can.lacks);
      // One test with other widths would keep a whole pack from a route that lacks them.
      if (packLeader_ != nullptr) {
        const Features widths{Feature::Int16, Feature::Int64};
        kept = kept.without(widths);
        if (kept.has(Feature::SparseVariables))
          kept = kept | Features(packLeader_->recipe.features.bits() & widths.bits());
      }
      // It is a call already, and each further one is inlined at the cost of a whole test.
      if (!options_.features && shader.calls.empty() && !random_.oneIn(3))
        kept = kept.less(Feature::Calls);
      Recipe hashed = Recipe::of(shader, kept | Features{Feature::HashedPath}, shared, seed);
      hashed.isLean = true;
      if (suitsPack(hashed))
        return {std::move(hashed), packLeader_ != nullptr ? packLeader_->passes : passes};
    }
    return {Recipe::of(shader, features, version, seed), std::move(passes)};
  }

  const SchedulerOptions& options_;
  const Steering& steering_;
  const Case* packLeader_;
  std::uint64_t index_;
  Random random_;
  bool opens_;
  double tolerance_;
  // Once for all draws, or shunning the bugs of packs would lead to ever more single tests.
  std::uint32_t singleRoll_;
  std::optional<Scheduled> best_;
  double leastWaste_ = 0;
};

}  // namespace

// A validator costs a hundredth of a driver, so once drivers have had a start it gets the most.
std::uint64_t SchedulerOptions::spacingAt(std::uint64_t position) const {
  constexpr std::uint64_t kEvenCases = 1000;
  if (!forValidators || !forCompilers) return 1;
  return position < kEvenCases ? 2 : 12;
}

bool offersTest(const SchedulerOptions& options, const GraphSupply& graphs,
                std::uint64_t position) {
  return options.forCompilers &&
         (position % options.spacingAt(position) == 0 || graphs.isFixed(options.indexAt(position)));
}

Scheduled scheduleSkeleton(const SchedulerOptions& options, const GraphSupply& graphs,
                           std::uint64_t position) {
  const std::uint64_t index = options.indexAt(position);
  Random random(options.seed, index);
  Candidate only = graphs.offer(index, Audience::Validators, random).draw();
  return skeletonOf(std::move(only.functions[0]), options, random);
}

Scheduled scheduleTest(const SchedulerOptions& options, const GraphSupply& graphs,
                       const Steering& steering, std::uint64_t position, const Case* packLeader) {
  return TestChooser(options, steering, position, packLeader).from(graphs);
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
