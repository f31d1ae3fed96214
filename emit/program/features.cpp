#include "emit/program/features.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/random.hpp"
#include "support/spelling.hpp"
#include "support/text.hpp"

namespace cfgsmith {

Features Features::named(const std::vector<std::string>& names) {
  const std::vector<std::string_view> known = namesIn(kFeatures);
  Bits bits;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(known, name);
    if (found == known.end())
      throw InputError("'{}' is not a test feature{}", name, suggestion(name, known));
    bits.set(static_cast<std::size_t>(found - known.begin()));
  }
  return bits;
}

Features Features::draw(Random& random, bool portableOnly) {
  Bits bits;
  for (std::size_t index = 0; index < bits.size(); ++index) {
    const auto [name, percent, portable] = kFeatures[index];
    bits[index] = percent > 0 && random.percent(percent) && (portable || !portableOnly);
  }
  const Features drawn = bits;
  return drawn.without(drawn.has(Feature::SparseVariables) ? Features() : kDataFlow).consistent();
}

std::vector<std::string> Features::names() const {
  std::vector<std::string> result;
  for (std::size_t index = 0; index < bits_.size(); ++index) {
    if (bits_[index]) result.emplace_back(kFeatures[index].name);
  }
  return result;
}

Features Features::withImplied() const {
  Features all = bits_ | consistent().bits_;
  if (all.without({Feature::CountedLoops, Feature::MinimalPhis, Feature::PointerPhis}) != all)
    all.set(Feature::Phi);
  // It is a callee, and its hash is a running value.
  if (all.has(Feature::HashedPath)) all = all | Features{Feature::Calls, Feature::Values};
  return all;
}

Features Features::less(Feature unwanted) const {
  Features rest = *this;
  for (std::size_t index = 0; index < kFeatures.size(); ++index) {
    const auto feature = static_cast<Feature>(index);
    if (has(feature) && Features{feature}.withImplied().has(unwanted)) rest.set(feature, false);
  }
  return rest.consistent();
}

Features Features::consistent() const {
  using enum Feature;
  // In an order that needs only one pass.
  constexpr auto kNeeds = std::to_array<std::pair<Feature, Feature>>({
      {Kill, Fragment},
      {Terminate, Fragment},
      {Demote, Fragment},
      {Derivatives, Fragment},
      {HelperInvocations, Fragment},
      {RelatedConditions, ComputedConditions},
      {RegularLoops, ComputedConditions},
      {RegularLoops, CountedLoops},
      {Induction, CountedLoops},
      {IrregularCounters, CountedLoops},
      {SpecOperations, SpecConstants},
      {OutParameters, Calls},
      {Rotation, Values},
      {DominatingUses, Values},
      {Calls, Values},
  });
  Features result = *this;
  if (without(kDataFlow) != *this) result.set(SparseVariables);
  for (const auto& [feature, needed] : kNeeds) {
    if (result.has(feature)) result.set(needed);
  }
  if (has(StageOutputs) && !has(Vertex)) result.set(Fragment);
  if (result.has(Fragment)) result.set(Vertex, false);
  // A vertex or fragment may be shaded twice, so it must never read what it has stored.
  if (result.stage() != ShaderStage::Compute) {
    result = result.without(
        {BufferState, Workgroups, Barriers, Ballots, PointerPhis, Atomics, Aliasing, Images});
  }
  if (result.has(Vertex)) result.set(SubgroupOperations, false);
  if (result.has(Barriers)) result.set(Values);
  if (has(Phi)) result.set(BufferState, false);
  if (result.meets(kNeedsOwnPipeline)) result.set(HashedPath, false);
  return result;
}

FeatureChoice::FeatureChoice(const std::string& text)
    : isPortable_(text == "portable"), isRandom_(isPortable_ || text == "any") {
  if (!isRandom_ && text != "none") named_ = Features::named(commaSeparated({text}));
}

Features FeatureChoice::draw(Random& random, const Features& unwanted, bool hasCalls) const {
  if (!isRandom_) return named_;
  Features features = Features::draw(random, isPortable_);
  if (hasCalls && !isPortable_) features.set(Feature::Calls);
  // Such tests are kept, and may be run on any device.
  if (features.has(Feature::CountedLoops)) features.set(Feature::LoopGuards);
  return features.without(unwanted);
}

}  // namespace cfgsmith
