#include "corpus/case_tags.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cfgsmith {
namespace {

// merge-return documents that dead branches must be gone first.
constexpr auto kSteps = std::to_array<std::string_view>({"-O",
                                                         "-Os",
                                                         "--eliminate-dead-branches --merge-return",
                                                         "--eliminate-dead-branches",
                                                         "--merge-blocks",
                                                         "--cfg-cleanup",
                                                         "--eliminate-dead-code-aggressive",
                                                         "--ssa-rewrite",
                                                         "--ccp",
                                                         "--if-conversion",
                                                         "--inline-entry-points-exhaustive",
                                                         "--wrap-opkill",
                                                         "--loop-unroll",
                                                         "--loop-unroll-partial=2",
                                                         "--loop-peeling",
                                                         "--loop-unswitch",
                                                         "--loop-invariant-code-motion",
                                                         "--loop-fusion=100",
                                                         "--loop-fission=2",
                                                         "--redundancy-elimination",
                                                         "--simplify-instructions",
                                                         "--code-sink",
                                                         "--eliminate-local-single-block",
                                                         "--eliminate-local-single-store",
                                                         "--vector-dce"});

const std::vector<std::string_view>& allNames() {
  static const auto kNames = [] {
    std::vector<std::string_view> names(traitNames().begin(), traitNames().end());
    for (const FeatureInfo& feature : kFeatures) names.push_back(feature.name);
    for (const std::string_view step : kSteps) names.push_back(step.substr(step.rfind(' ') + 1));
    return names;
  }();
  return kNames;
}

}  // namespace

std::span<const std::string_view> optimiserSteps() { return kSteps; }

CaseTags::CaseTags(TraitSet traits, const Features& features,
                   const std::vector<std::string>& passes)
    : bits_(traits.to_ullong()) {
  bits_ |= Bits(features.bits().to_ullong()) << traitNames().size();
  for (const std::string& pass : passes) {
    const auto step = static_cast<std::size_t>(std::ranges::find(kSteps, pass) - kSteps.begin());
    if (step < kSteps.size()) bits_.set(traitNames().size() + kFeatures.size() + step);
  }
}

TraitSet traitsOf(const Recipe& recipe) {
  TraitSet traits;
  for (const Graph& function : recipe.functions) traits |= traitsOf(function);
  return traits;
}

TraitSet constructTraits() {
  static const TraitSet kTraits = traitsNamed({"loop", "selection", "switch"});
  return kTraits;
}

TraitSet everydayTraits() {
  static const TraitSet kTraits = traitsNamed(
      {"selection", "selection-in-loop", "single-block-loop", "conditional-back-edge",
       "conditional-exit", "loop-break-from-selection", "continue-from-selection", "two-roles"});
  return kTraits;
}

bool CaseTags::explain(const CaseTags& other) const {
  // Beside a rarer mark, how a branch happens to be written is no sign of another bug.
  const CaseTags rarer(bits_ & ~CaseTags(everydayTraits()).bits_);
  return 4 * missingFrom(other) <= count() ||
         (rarer.within(other) && !rarer.within(CaseTags(constructTraits())));
}

bool CaseTags::areTelling() const {
  // The last three come along with other marks, and so add nothing.
  static const CaseTags kUsual(
      constructTraits() | everydayTraits() | traitsNamed({"unbranched-merge"}),
      {Feature::Values, Feature::Fragment});
  return missingFrom(kUsual) >= 2;
}

CaseTags CaseTags::of(const Recipe& recipe, const std::vector<std::string>& passes) {
  return CaseTags(traitsOf(recipe), recipe.features, passes);
}

std::optional<CaseTags> CaseTags::named(const std::vector<std::string>& names) {
  CaseTags marks;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(allNames(), name);
    if (found == allNames().end()) return std::nullopt;
    marks.bits_.set(static_cast<std::size_t>(found - allNames().begin()));
  }
  return marks;
}

std::vector<std::string> CaseTags::names() const {
  std::vector<std::string> result;
  for (std::size_t index = 0; index < allNames().size(); ++index) {
    if (bits_[index]) result.emplace_back(allNames()[index]);
  }
  return result;
}

std::string CaseTags::text() const { return fmt::format("{}", fmt::join(names(), ", ")); }

}  // namespace cfgsmith
