// What a campaign knows: its groups of findings, its totals and its coverage.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>
#include <set>

#include "corpus/finding.hpp"

namespace cfgsmith {

enum class Standing : std::uint8_t { New, StillFailing, Fixed };

// Failures that seem to share a cause, filed under the smallest.
struct Group {
  std::string folder;  // Its name, under the campaign's `findings`.
  std::string target;
  Fault fault;  // Without its trace.
  CaseTags marks;
  BlockId blocks = 0;
  bool flaky = false;
  bool reduced = false;
  Standing standing = Standing::New;
  std::uint64_t count = 0;
  std::uint64_t chances = 0;  // Cases with its marks, since it was found.
  bool silenced = false;      // By a known-issues file.
  double foundAfter = 0;      // Seconds of the campaign.

  // Of crashes that it took in. They are not stored, so a resumed campaign reduces each once more.
  std::set<std::string> otherStacks;

  static Group of(const Finding& finding, bool reduced);

  [[nodiscard]] bool isNew() const { return standing == Standing::New && !silenced; }
  [[nodiscard]] std::string_view status() const;
  [[nodiscard]] bool sameSymptom(const std::string& otherTarget, const Fault& other) const {
    return target == otherTarget &&
           (fault.resembles(other) || otherStacks.contains(other.signature));
  }
};

struct Sample {
  double seconds = 0;
  std::uint64_t graphs = 0;
  std::uint64_t runs = 0;
  std::uint64_t shapes = 0;
};

struct CampaignState {
  std::vector<Group> groups;
  Sample totals;
  std::vector<Sample> timeline;
  absl::flat_hash_map<std::uint32_t, std::uint32_t>
      shapes;                                   // How often each set of traits was tried.
  std::map<std::string, std::string> versions;  // By target.
  std::map<std::pair<std::string, std::string>, std::uint64_t> tallies;  // By target and label.
  std::map<std::string, std::uint64_t> progress;                         // Cases done, by stream.
  std::optional<std::uint64_t> seed;

  // The group that a failure belongs to, if any.
  Group* groupFor(const std::string& target, const Fault& fault, const CaseTags& marks);
  // The same, or failing that the nearest with its symptom.
  Group* nearestGroup(const std::string& target, const Fault& fault, const CaseTags& marks);

  // Adds a group, or merges it with those that it resembles. Returns whether its folder is now the
  // one that stands for them, and lists the folders that no longer stand for anything.
  bool add(Group group, std::vector<std::string>& superseded);

  // Appends to the timeline, thinning it to a bounded length.
  void takeSample(const Sample& sample);
  [[nodiscard]] std::size_t newGroups() const;
};

}  // namespace cfgsmith
