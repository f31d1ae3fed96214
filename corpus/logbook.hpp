// What tells whether a night's silence means anything: when it ran, with what, and what it tried.
// Format 1 has none of this.
#pragma once

#include <chrono>
#include <map>
#include <set>

#include "corpus/case_tags.hpp"

namespace cfgsmith {

// In seconds of one job.
struct Effort {
  double searching = 0;
  double reducing = 0;  // And all else that a failure needs, such as confirming it.
};

// One run of `fuzz`.
struct Sitting {
  std::chrono::sys_seconds began;
  std::string versions;  // cfgsmith's, then a line for each library.
  std::uint64_t graphs = 0;
  Effort effort;
};

// How many tests had each trait and each feature.
struct TagCounts {
  std::array<std::uint64_t, TraitSet().size()> traits{};
  std::array<std::uint64_t, kFeatures.size()> features{};

  // It passes over any other tag.
  void add(const CaseTags& tags, std::uint64_t tests = 1);
  void add(const TagCounts& other);

  using Named = std::vector<std::pair<std::string, std::uint64_t>>;
  [[nodiscard]] Named namedTraits() const;
  [[nodiscard]] Named namedFeatures() const;
};

// How many tests last night's campaign ran.
struct BaselineRuns {
  std::set<std::string> streams;
  std::map<std::string, std::uint64_t> byTarget;  // Under their own names, and tonight's.

  // Shards may each have a baseline of their own, or all have the same.
  void add(const BaselineRuns& other);
};

struct Logbook {
  std::vector<Sitting> sittings;
  std::map<std::string, TagCounts> tried;  // By target.
  BaselineRuns baseline;
};

}  // namespace cfgsmith
