#include "generator/growth/loop_nest.hpp"
#include "generator/growth/source_grower.hpp"
#include "generator/sampler.hpp"
#include "generator/supply/graph_supply.hpp"
#include "generator/supply/variation.hpp"

namespace cfgsmith {
namespace {

// The tests whose graph is just what glslang or DXC would make of some program. It is settled for
// all of a test's candidates at once, so their priorities do not change it.
constexpr std::uint32_t kFrontEndPercent = 25;

// Most bugs fit in a dozen blocks, and compile time grows faster than size.
BlockId drawSize(Random& random) {
  constexpr std::array<BlockId, 8> kLargest{8, 10, 12, 14, 18, 24, 24, 40};
  return random.between(5, random.pick(kLargest));
}

// A front end spends four or five blocks on a loop, so its nests need more.
BlockId drawFrontEndSize(Random& random) {
  return random.oneIn(8) ? random.between(5, 40) : random.between(10, 30);
}

Graph drawSeed(BlockId size, Random& random) {
  const Style style{.vibrant = random.oneIn(2),
                    .allReachable = !random.oneIn(4),
                    .maxSuccessors = random.oneIn(8) ? 7U : 4U};
  return Sampler(size, style).propose(Sampler::Grow, random);
}

class GrownSupply : public GraphSupply {
 public:
  explicit GrownSupply(std::optional<BlockId> blocks) : blocks_(blocks) {}

  Offer offer(std::uint64_t /*index*/, Audience audience, Random& random) const override {
    const bool isFrontEnd = audience == Audience::Compilers && random.percent(kFrontEndPercent);
    if (isFrontEnd && !blocks_ && random.oneIn(3)) {
      return {[&random] {
        return Candidate{{source::growLoopNest(random)}, std::nullopt, Lineage::LoopNest};
      }};
    }
    const BlockId size = blocks_.value_or(isFrontEnd ? drawFrontEndSize(random) : drawSize(random));
    return {[=, this, &random] {
      Candidate candidate{.lineage = isFrontEnd ? Lineage::FrontEnd : Lineage::Any};
      Graph& graph = candidate.functions.emplace_back(
          isFrontEnd ? source::growFunction(size, random).graph : drawSeed(size, random));
      if (audience == Audience::Validators) {
        graph = varyForValidators(std::move(graph), valid_, random);
      } else if (!isFrontEnd) {
        varyForCompilers(graph, valid_, random);
      }
      return candidate;
    }};
  }

 private:
  std::optional<BlockId> blocks_;
  Constraint valid_ = forCompilers();
};

}  // namespace

std::unique_ptr<GraphSupply> grownGraphs(std::optional<BlockId> blocks) {
  return std::make_unique<GrownSupply>(blocks);
}

}  // namespace cfgsmith
