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

static_assert(kFeatures.size() <= 64, "sets of features are converted by way of one word");

}  // namespace

std::vector<Recipe> Case::members() const {
  std::vector<Recipe> all{recipe};
  all.insert(all.end(), packed.begin(), packed.end());
  return all;
}

Case Case::packOf(std::vector<Recipe> members, std::vector<std::string> passes) {
  for (Recipe& member : members) member.version = members[0].version;
  Recipe first = std::move(members[0]);
  members.erase(members.begin());
  return {std::move(first), std::move(passes), std::move(members)};
}

std::string describe(const Case& source) {
  std::string text = describe(source.recipe);
  for (const Recipe& other : source.packed) text += "\n" + describe(other);
  return text;
}

const std::vector<std::string_view>& CaseTags::allNames() {
  static const auto kNames = [] {
    std::vector<std::string_view> names(traitNames().begin(), traitNames().end());
    for (const FeatureInfo& feature : kFeatures) names.push_back(feature.name);
    for (const std::string_view step : kSteps) names.push_back(step.substr(step.rfind(' ') + 1));
    names.insert(names.end(), {"newer-spirv", "packed"});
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
  tags.bits_[allNames().size() - 2] = source.recipe.version.minor > 0;
  for (const Recipe& other : source.packed) tags = tags | of({other}) | packed();
  return tags;
}

CaseTags CaseTags::packed() { return CaseTags(Bits().set(allNames().size() - 1)); }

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
  if (index < kSteps.size()) return kSteps[index];
  return index == kSteps.size() ? Ingredient(kNewestSpirv) : Ingredient(Packing());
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
