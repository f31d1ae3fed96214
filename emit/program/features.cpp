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
    bits[index] =
        random.percent(kFeatures[index].percent) && (kFeatures[index].portable || !portableOnly);
  }
  return Features(bits).consistent();
}

std::vector<std::string> Features::names() const {
  std::vector<std::string> result;
  for (std::size_t index = 0; index < bits_.size(); ++index) {
    if (bits_[index]) result.emplace_back(kFeatures[index].name);
  }
  return result;
}

Features Features::consistent() const {
  using enum Feature;
  Features result = *this;
  if (has(Kill) || has(Terminate) || has(Demote)) result.set(Fragment);
  // A fragment may be shaded twice, so it can keep no state in a buffer.
  if (result.has(Fragment)) result = result.without({BufferState, Workgroups, Barriers, Ballots});
  if (has(Phi)) result.set(BufferState, false);
  if (has(Rotation) || has(DominatingUses) || has(Calls) || result.has(Barriers))
    result.set(Values);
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
  return features.without(unwanted);
}

}  // namespace cfgsmith
