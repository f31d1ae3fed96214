// A campaign goes in rounds. Within one, cases and investigations run in parallel against a ledger
// that does not change; between them, results are merged in order. So a seed and a count give the
// same findings for any number of jobs.
#include "harness/campaign/campaign.hpp"

#include <fmt/core.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <deque>
#include <mutex>

#include "harness/triage/triage.hpp"

namespace cfgsmith {
namespace {

constexpr std::size_t kFirstRound = 32;
constexpr std::size_t kLargestRound = 4096;
constexpr std::size_t kMostShapes = 500'000;
constexpr int kLossesToRetire = 3;
// Waiting out each hang in full would eat the campaign. What is merely slow is tried again.
constexpr double kFirstLook = 0.25;

struct Result {
  Scheduled supplied;
  std::vector<std::optional<Verdict>> trials;  // By target.
};

class Campaign {
 public:
  Campaign(Store& store, const CampaignOptions& options, const std::atomic<bool>& stop)
      : store_(store),
        ledger_(store.ledger),
        options_(options),
        targets_(options.targets),
        triage_(store, targets_),
        searchEnd_(after(Phase::Search).orWhen(stop)),
        reductionEnd_(after(Phase::Reduction).orWhen(stop)),
        losses_(targets_.size()),
        done_(ledger_.progress[streamName()]),
        secondsBefore_(ledger_.totals.seconds) {
    for (int job = 0; job < options.jobs; ++job)
      oracles_.emplace_back(options.workers, targets_, options.timeLimit,
                            after(Phase::Confirmation));
    for (const TargetInfo& target : targets_)
      ledger_.versions[target.name] = target.description.version;
    ledger_.seed = options.supply.seed;
  }

  void run() {
    if (options_.baseline != nullptr) compareWithBaseline();
    commit();
    while (casesLeft() > 0 && !searchEnd_.passed() && !std::ranges::all_of(losses_, isRetired)) {
      round(
          triage_.takeDue(true),
          std::min({casesLeft(), std::max<std::uint64_t>(kFirstRound, done_ / 4), kLargestRound}));
    }
    for (std::vector<Suspect> due; !(due = triage_.takeDue(!reductionEnd_.passed())).empty();)
      round(due, 0);
    triage_.close();
    commit();
  }

 private:
  static bool isRetired(const std::atomic<int>& losses) { return losses >= kLossesToRetire; }

  enum class Phase : std::uint8_t { Search, Reduction, Confirmation };

  // The search ends on time, and reductions get a little longer. Confirmations get longer still,
  // even after Ctrl-C, so that no failure already seen is lost.
  [[nodiscard]] Deadline after(Phase phase) const {
    if (!options_.time) return {};
    Seconds length = *options_.time;
    if (phase >= Phase::Reduction)
      length += std::clamp(*options_.time / 4, Seconds(2), Seconds(15));
    if (phase >= Phase::Confirmation) length += (kConfirmingPatience + 1) * options_.timeLimit;
    return Deadline(length);
  }

  [[nodiscard]] std::string streamName() const {
    std::string name =
        fmt::format("seed {}, shard {}/{}", options_.supply.seed, options_.shard, options_.shards);
    if (options_.supply.blocks) name += fmt::format(", {} blocks", *options_.supply.blocks);
    if (!options_.supply.corpus.empty())
      name += fmt::format(", corpus of {}", options_.supply.corpus.size());
    for (const TargetInfo& target : targets_) name += ", " + target.name;
    return name;
  }

  [[nodiscard]] std::uint64_t casesLeft() const {
    if (!options_.count) return kLargestRound;
    const std::uint64_t share = *options_.count / options_.shards +
                                (options_.shard < *options_.count % options_.shards ? 1 : 0);
    return share - std::min(share, done_);
  }

  // Each bench takes the next piece of work in order, so that what is done at the end is a prefix.
  template <class Work>
  void inParallel(std::size_t count, Work work) {
    std::atomic<std::size_t> next = 0;
    tbb::parallel_for(std::size_t{0}, oracles_.size(), [&](std::size_t bench) {
      try {
        for (std::size_t index = 0; (index = next++) < count;) work(oracles_[bench], index);
      } catch (...) {
        next = count;
        throw;
      }
    });
  }

  void round(const std::vector<Suspect>& suspects, std::size_t cases) {
    std::vector<Investigation> investigations(suspects.size());
    std::vector<std::optional<Result>> results(cases);
    inParallel(suspects.size() + cases, [&](Oracle& bench, std::size_t index) {
      if (index < suspects.size()) {
        const Suspect& suspect = suspects[index];
        const Deadline deadline =
            isRetired(losses_[suspect.target]) ? Deadline(Seconds(0)) : reductionEnd_;
        investigations[index] =
            investigate(bench, targets_[suspect.target], suspect.testCase, suspect.trial, deadline);
        if (investigations[index].lostDevice) ++losses_[suspect.target];
      } else if (!searchEnd_.passed()) {
        results[index - suspects.size()] = tryCase(bench, done_ + index - suspects.size());
      }
      showProgress();
    });
    ledger_.totals.seconds = totalsNow().seconds;
    for (std::size_t index = 0; index < suspects.size(); ++index) {
      const std::size_t groupsBefore = ledger_.groups.size();
      triage_.conclude(suspects[index], investigations[index]);
      if (ledger_.groups.size() <= groupsBefore) continue;
      const Group& group = ledger_.groups.back();
      options_.onNews(fmt::format("Found: {} on {}, in {} blocks", nameOf(group.fault.kind),
                                  group.target, group.blocks));
    }
    for (std::optional<Result>& result : results) {
      if (!result) break;
      record(*result);
    }
    graphsInRound_ = runsInRound_ = 0;
    if (!suspects.empty() || secondsSince(lastCommit_) > 2) commit();
  }

  Result tryCase(Oracle& bench, std::uint64_t position) {
    Result result{supply(options_.supply, ledger_, position * options_.shards + options_.shard)};
    Prepared prepared(result.supplied.testCase);
    for (std::size_t index = 0; index < targets_.size(); ++index) {
      std::optional<Verdict>& trial = result.trials.emplace_back();
      const bool wanted =
          result.supplied.isTest || targets_[index].description.role == TargetRole::Validator;
      if (!wanted || isRetired(losses_[index])) continue;
      trial =
          bench.examine(targets_[index], prepared, bench.patienceFor(targets_[index], kFirstLook));
      runsInRound_ += trial->ran ? 1 : 0;
      if (trial->lostDevice && ++losses_[index] == kLossesToRetire)
        trial->note = "retired after losing the device three times";
    }
    ++graphsInRound_;
    return result;
  }

  void record(Result& result) {
    const Scheduled& supplied = result.supplied;
    ++done_;
    ++ledger_.totals.graphs;
    const auto shape = static_cast<std::uint32_t>(supplied.traits.to_ulong());
    const bool counts = supplied.isTest || !options_.supply.forCompilers;
    if (counts && (ledger_.shapes.size() < kMostShapes || ledger_.shapes.contains(shape)))
      ++ledger_.shapes[shape];
    for (Group& group : ledger_.groups)
      group.chances += supplied.isTest && group.marks.within(supplied.marks) ? 1 : 0;
    for (std::size_t index = 0; index < targets_.size(); ++index) {
      std::optional<Verdict>& trial = result.trials[index];
      if (!trial) continue;
      if (!trial->note.empty()) ++ledger_.tallies[{targets_[index].name, trial->note}];
      if (!trial->ran) continue;
      ++ledger_.totals.runs;
      ++ledger_.tallies[{targets_[index].name, "runs"}];
      triage_.creditRun(index);
      if (trial->fault)
        triage_.report({index, supplied.testCase, std::move(*trial), supplied.marks});
    }
  }

  // Last night's findings are replayed first, so that tonight's failures fall into their groups.
  void compareWithBaseline() {
    const Store& baseline = *options_.baseline;
    std::vector<std::pair<const Group*, const TargetInfo*>> pairs;
    for (const Group& group : baseline.ledger.groups) {
      const bool sameName = std::ranges::count(targets_, group.target, &TargetInfo::name) > 0;
      for (const TargetInfo& target : targets_) {
        // A new build usually has a new path.
        const bool succeeds = !baseline.ledger.versions.contains(target.name) &&
                              familyOf(target.name) == familyOf(group.target);
        if (group.standing != Standing::Fixed &&
            (sameName ? target.name == group.target : succeeds))
          pairs.emplace_back(&group, &target);
      }
    }
    std::vector<Finding> findings(pairs.size());
    std::vector<Verdict> trials(pairs.size());
    inParallel(pairs.size(), [&](Oracle& bench, std::size_t index) {
      findings[index] = Finding::load(baseline.folderOf(*pairs[index].first));
      trials[index] = replay(bench, *pairs[index].second, findings[index]);
    });
    for (std::size_t index = 0; index < pairs.size(); ++index) {
      Finding& finding = findings[index];
      const Verdict& trial = trials[index];
      finding.target = pairs[index].second->name;
      finding.targetVersion = pairs[index].second->description.version;
      if (trial.fault) finding.fault = *trial.fault;
      Group group = Group::of(finding, true);
      group.standing = trial.fault || !trial.ran ? Standing::StillFailing : Standing::Fixed;
      store_.add(finding, group);
    }
  }

  [[nodiscard]] Sample totalsNow() const {
    return {secondsBefore_ + secondsSince(start_), ledger_.totals.graphs + graphsInRound_,
            ledger_.totals.runs + runsInRound_, ledger_.shapes.size()};
  }

  void showProgress() {
    const std::unique_lock lock(progress_, std::try_to_lock);
    if (lock) options_.onProgress(totalsNow(), ledger_.groups.size());
  }

  void commit() {
    ledger_.takeSample(ledger_.totals = totalsNow());
    options_.knownIssues.apply(ledger_);
    store_.commit();
    lastCommit_ = Clock::now();
  }

  Store& store_;
  CampaignState& ledger_;
  const CampaignOptions& options_;
  const std::vector<TargetInfo>& targets_;
  Triage triage_;
  Deadline searchEnd_;
  Deadline reductionEnd_;
  std::deque<Oracle> oracles_;
  std::vector<std::atomic<int>> losses_;
  std::uint64_t& done_;
  double secondsBefore_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point lastCommit_;
  std::atomic<std::uint64_t> graphsInRound_ = 0;
  std::atomic<std::uint64_t> runsInRound_ = 0;
  std::mutex progress_;
};

}  // namespace

void runCampaign(Store& store, const CampaignOptions& options, const std::atomic<bool>& stop) {
  // Threads here mostly wait for workers, so there may be more of them than cores.
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                  static_cast<std::size_t>(options.jobs));
  tbb::task_arena(options.jobs).execute([&] { Campaign(store, options, stop).run(); });
}

}  // namespace cfgsmith
