// What a campaign knows: its groups of findings, its open failures, its totals and its coverage.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>

#include "corpus/finding.hpp"
#include "corpus/logbook.hpp"

namespace cfgsmith {

// Stored by number.
enum class Standing : std::uint8_t { New, StillFailing, Fixed, Regression };

// The failures of one bug, filed under one of them.
struct Group {
  std::string folder;  // Its name, under the campaign's `findings`.
  TargetId target;
  Fault fault;  // Without its trace.
  Trigger trigger;
  BlockId blocks = 0;
  bool flaky = false;
  bool reduced = false;
  Standing standing = Standing::New;
  std::optional<Standing> inBaseline;
  bool rerun = true;          // Its standing holds for the target's present build.
  bool frozen = false;        // Its trigger is that of an earlier build, and must not grow.
  bool silenced = false;      // By a known-issues file.
  std::uint64_t count = 0;    // Failures.
  std::uint64_t chances = 0;  // Cases with its trigger, since it was found.
  double foundAfter = 0;      // Seconds of the campaign.

  static Group of(const Finding& finding, bool reduced);

  // Whether it fails the job.
  [[nodiscard]] bool isNew() const {
    return (standing == Standing::New || standing == Standing::Regression) && !silenced;
  }
  [[nodiscard]] std::string_view status() const;
  [[nodiscard]] bool hasSymptom(const TargetId& on, const Fault& other) const {
    return fault.resembles(other) && target == on;
  }
};

// A failure that is in no group yet. It is stored, so that stopping a campaign loses none.
struct Suspect {
  Finding finding;
  std::uint64_t count = 1;    // 0 if it turned up outside the search.
  bool stale = false;         // The target has since been rebuilt, or has broken down.
  bool passedBefore = false;  // On an earlier build, so no bug of that build explains it.

  // What this run has learnt of it, so that no step is taken twice.
  bool confirmed = false;        // Its symptom is that of a fresh worker and a full wait.
  bool attributed = false;       // It has been tried without the known triggers.
  bool steady = false;           // It fails every time.
  std::uint64_t runsBefore = 0;  // Its target's, when it was added.
};

// A case that passed, kept to be rerun on the target's later builds.
struct Control {
  TargetId target;
  Case source;
  CaseTags tags;
  std::uint64_t checksum = 0;  // Of the test that it was.
};

// Stored by number.
enum class Counted : std::uint8_t { Run, Pass, Fault, Skip, Inconclusive, Error };

struct TallyKey {
  std::string target;
  Counted what;
  std::string label;  // Such as `runs` or `skipped: SPIR-V version`.

  static TallyKey of(std::string target, Counted what, const std::string& reason = {});
  auto operator<=>(const TallyKey&) const = default;
};

struct TargetRecord {
  std::string version;
  std::string build;  // Empty if unknown.
  bool asked = true;  // The latest run was to test it.
};

// A reason why a campaign did not test what it was asked to.
struct Problem {
  std::string subject;  // A target, or a shard.
  std::string text;
};

// One sequence of cases.
struct Stream {
  std::uint64_t done = 0;
  std::string setup;  // A digest of all else that decides its results; empty if unknown.
  std::uint32_t shard = 0;
  std::uint32_t shards = 1;
};

struct Sample {
  double seconds = 0;
  std::uint64_t graphs = 0;
  std::uint64_t runs = 0;
  std::uint64_t traitSets = 0;
};

struct CampaignState {
  // Stored by number. A campaign that was killed stays Running.
  enum class Phase : std::uint8_t { Finished, Running, Merged };

  std::vector<Group> groups;
  std::map<std::uint64_t, Suspect> suspects;  // By a number that is never used twice in a run.
  std::vector<Control> controls;
  std::map<std::string, TargetRecord> targets;
  std::vector<Problem> problems;
  std::map<TallyKey, std::uint64_t> tallies;
  Phase phase = Phase::Finished;

  std::optional<std::uint64_t> seed;
  std::map<std::string, Stream> streams;
  absl::flat_hash_map<std::uint32_t, std::uint32_t> traitSets;  // How often each was tried.
  Sample totals;
  std::vector<Sample> timeline;
  Logbook logbook;

  std::uint64_t addSuspect(Suspect suspect);
  // Appends to the timeline, thinning it to a bounded length.
  void takeSample(const Sample& sample);
  [[nodiscard]] std::size_t newGroups() const;
  [[nodiscard]] std::uint64_t tally(const std::string& target, Counted what) const;
  [[nodiscard]] Group* groupNamed(const std::string& folder);

  std::uint64_t lastSuspect = 0;
};

}  // namespace cfgsmith
