#include "corpus/case_tags.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "emit/program/features_used.hpp"
#include "support/error.hpp"
#include "support/spelling.hpp"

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

}  // namespace

const std::vector<std::string_view>& CaseTags::allNames() {
  static const auto kNames = [] {
    std::vector<std::string_view> names(traitNames().begin(), traitNames().end());
    for (const FeatureInfo& feature : kFeatures) names.push_back(feature.name);
    for (const std::string_view step : kSteps) names.push_back(step.substr(step.rfind(' ') + 1));
    names.emplace_back("newer-spirv");
    return names;
  }();
  return kNames;
}

std::span<const std::string_view> optimiserSteps() { return kSteps; }

bool isPreset(std::string_view step) { return step == kSteps[0] || step == kSteps[1]; }

CaseTags::CaseTags(TraitSet traits, const Features& features,
                   const std::vector<std::string>& passes)
    : bits_(traits.to_ullong()) {
  bits_ |= Bits(features.bits().to_ullong()) << traitNames().size();
  for (const std::string& pass : passes) {
    const auto step = static_cast<std::size_t>(std::ranges::find(kSteps, pass) - kSteps.begin());
    if (step < kSteps.size())
      bits_.set(traitNames().size() + kFeatures.size() + (isPreset(pass) ? 0 : step));
  }
}

TraitSet traitsOf(const Recipe& recipe) {
  TraitSet traits;
  for (const Graph& function : recipe.functions) traits |= traitsOf(function);
  return traits;
}

CaseTags CaseTags::of(const Case& source) {
  CaseTags tags(traitsOf(source.recipe), featuresUsed(source.recipe), source.passes);
  tags.bits_[allNames().size() - 1] = source.recipe.version.minor > 0;
  return tags;
}

CaseTags CaseTags::named(const std::vector<std::string>& names) {
  CaseTags tags;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(allNames(), isPreset(name) ? kSteps[0] : name);
    if (found == allNames().end())
      throw InputError("'{}' is not a trait, feature or pass{}", name,
                       suggestion(name, allNames()));
    tags.bits_.set(static_cast<std::size_t>(found - allNames().begin()));
  }
  return tags;
}

TraitSet CaseTags::traits() const {
  return (bits_ & ~(~Bits() << traitNames().size())).to_ullong();
}

Features CaseTags::features() const {
  return Features::Bits(
      (bits_ >> traitNames().size() & ~(~Bits() << kFeatures.size())).to_ullong());
}

std::vector<CaseTags> CaseTags::singles() const {
  std::vector<CaseTags> result;
  for (std::size_t index = 0; index < bits_.size(); ++index) {
    if (bits_[index]) result.push_back(CaseTags(Bits().set(index)));
  }
  return result;
}

Ingredient CaseTags::ingredient() const {
  std::size_t index = 0;
  while (!bits_.test(index)) ++index;
  if (index < traitNames().size()) return index;
  index -= traitNames().size();
  if (index < kFeatures.size()) return static_cast<Feature>(index);
  index -= kFeatures.size();
  return index < kSteps.size() ? Ingredient(kSteps[index]) : Ingredient(kNewestSpirv);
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
