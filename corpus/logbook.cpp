#include "corpus/logbook.hpp"

#include <algorithm>

namespace cfgsmith {

void TagCounts::add(const CaseTags& tags, std::uint64_t tests) {
  const auto count = [&](auto& counts, const auto& bits) {
    for (std::size_t index = 0; index < counts.size(); ++index)
      counts[index] += bits[index] ? tests : 0;
  };
  count(traits, tags.traits());
  count(features, tags.features().bits());
}

void TagCounts::add(const TagCounts& other) {
  std::ranges::transform(traits, other.traits, traits.begin(), std::plus());
  std::ranges::transform(features, other.features, features.begin(), std::plus());
}

TagCounts::Named TagCounts::namedTraits() const {
  Named named;
  for (const std::string_view name : traitNames()) named.emplace_back(name, traits[named.size()]);
  return named;
}

TagCounts::Named TagCounts::namedFeatures() const {
  Named named;
  for (const FeatureInfo& info : kFeatures) named.emplace_back(info.name, features[named.size()]);
  return named;
}

void BaselineRuns::add(const BaselineRuns& other) {
  const auto isCounted = [&](const std::string& stream) { return streams.contains(stream); };
  if (std::ranges::none_of(other.streams, isCounted)) {
    streams.insert(other.streams.begin(), other.streams.end());
    for (const auto& [target, runs] : other.byTarget) byTarget[target] += runs;
  } else if (other.streams.size() > streams.size()) {
    *this = other;
  }
}

}  // namespace cfgsmith
