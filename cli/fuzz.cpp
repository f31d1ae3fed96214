#include <absl/strings/numbers.h>
#include <tbb/info.h>
#include <unistd.h>

#include <csignal>
#include <random>

#include "cli/inputs.hpp"
#include "cli/subcommands.hpp"
#include "harness/campaign/campaign.hpp"
#include "harness/report/report.hpp"

namespace cfgsmith::cli {
namespace {

std::atomic<bool> interrupted;
std::atomic<Clock::time_point> interruptedAt;

// A later Ctrl-C does not wait for the first to take effect. Tools such as timeout send two at
// once.
void onInterrupt(int signal) {
  const Clock::time_point previous = interruptedAt.exchange(Clock::now());
  if (interrupted.exchange(true) && secondsSince(previous) > 0.2) _exit(128 + signal);
}

// On a terminal one line is redrawn; in a log, lines come ever less often.
class ProgressLine {
 public:
  void show(const Sample& totals, std::size_t groups) {
    const double elapsed = secondsSince(start_);
    if (elapsed < next_) return;
    next_ = elapsed + (isTerminal_ ? 0.25 : std::clamp(elapsed / 4, 2.0, 300.0));
    fmt::print(stderr, "{}{:.0f} s: {} graphs, {} runs, {} shapes, {} groups of findings{}",
               isTerminal_ ? "\r\x1b[K" : "", totals.seconds, totals.graphs, totals.runs,
               totals.shapes, groups, isTerminal_ ? "" : "\n");
  }
  void interject(const std::string& text) const {
    if (isTerminal_) std::fputs("\r\x1b[K", stderr);
    say("{}", text);
  }

 private:
  bool isTerminal_ = isatty(STDERR_FILENO) != 0;
  Clock::time_point start_ = Clock::now();
  double next_ = 0.5;
};

class Fuzz : public Subcommand {
  void declare(Options& options) override {
    options.text("--out", folder_, "The campaign's folder; the same command resumes it")
        .required()
        .duration("--time", campaign_.time,
                  "Search for this long (default: until --count, or Ctrl-C)")
        .number("--count", campaign_.count, 0, kAnyNumber,
                "How many graphs, over all shards and resumptions")
        .number("--seed", seed_, 0, kAnyNumber,
                "Reproduces the campaign (default: the folder's, or a new one)")
        .number("--jobs", campaign_.jobs, 1, kMostJobs,
                "Parallel workers per target (default: all cores)")
        .number("--blocks", campaign_.supply.blocks, 1, kMaxBlocks,
                "The size of every graph (default: 5 to 40)")
        .texts("--corpus", corpus_.paths, "Test these graphs, then edits of them; may repeat")
        .texts("--target", targets_,
               "spirv-val[:PATH], vulkan[:ICD.json][#DEVICE], radv[:GPU], spirv-opt[:PATH], "
               "spirv-cross[:PATH], naga[:PATH], tint[:PATH], amber:PATH or "
               "command:TEXT; may repeat (default: what the machine has)")
        .texts("--features", features_, "The only test features to use, or none (default: all)")
        .duration("--timeout", timeLimit_,
                  "For one ordinary test; a hang must outlast four of these (default: 2s)")
        .text("--known", known_, "A known-issues file, whose groups do not fail the job")
        .text("--baseline", baseline_,
              "An earlier campaign's folder; only groups that it lacks are new")
        .text("--shard", shard_, "I/N: run only the I-th of N parts")
        .flag("--json", json_, "End by printing the summary as JSON");
  }

  void parseShard() {
    const std::size_t slash = shard_.find('/');
    if (slash == std::string::npos ||
        !absl::SimpleAtoi(shard_.substr(0, slash), &campaign_.shard) ||
        !absl::SimpleAtoi(shard_.substr(slash + 1), &campaign_.shards) || campaign_.shards == 0 ||
        campaign_.shard > campaign_.shards) {
      throw InputError("--shard: '{}' is not I/N, with I from 0 to N-1 or from 1 to N", shard_);
    }
    campaign_.shard %= campaign_.shards;
  }

  Exit loadInputs() {
    parseShard();
    if (!known_.empty()) campaign_.knownIssues = KnownIssues(known_);
    if (!features_.empty())
      campaign_.supply.features = features_[0] == "none"
                                      ? Features()
                                      : Features::named(commaSeparated(features_)).consistent();
    campaign_.timeLimit = timeLimit_.value_or(kDefaultTimeLimit);
    if (campaign_.timeLimit.count() <= 0) throw InputError("--timeout must be more than 0");
    const Exit status = corpus_.forEach([&](Imported imported) {
      campaign_.supply.corpus.push_back(std::move(imported.graph));
      return Exit::Success;
    });
    if (!corpus_.paths.empty() && campaign_.supply.corpus.empty())
      throw InputError("--corpus: no graph was read");
    return status;
  }

  void chooseTargets() {
    auto& targets = campaign_.targets;
    // Asking for whatever driver there is, on a machine with none, is no error while others remain.
    const bool noDriver = std::ranges::count(targets_, "vulkan") > 0 &&
                          tryTarget("vulkan", campaign_.workers).empty();
    if (noDriver) {
      std::erase(targets_, "vulkan");
      if (targets_.empty()) targets_ = {"spirv-val"};
    }
    targets = targets_.empty() ? discoverTargets(campaign_.workers)
                               : openTargets(targets_, campaign_.workers);
    const auto any = [&](TargetRole role) {
      return std::ranges::count(targets, role,
                                [](const TargetInfo& t) { return t.description.role; });
    };
    if (noDriver || (targets_.empty() && any(TargetRole::Executor) == 0))
      say("{}", kHowToGetADriver);
    campaign_.supply.forValidators = any(TargetRole::Validator) > 0;
    campaign_.supply.forCompilers = any(TargetRole::Validator) < std::ssize(targets);
    for (const TargetInfo& target : targets)
      say("Target: {} ({})", target.name, target.description.version);
  }

  Exit run() override {
    const Exit inputStatus = loadInputs();
    std::optional<Store> baseline;
    if (!baseline_.empty()) campaign_.baseline = &baseline.emplace(baseline_, Store::Access::Read);
    Store store(folder_, Store::Access::Write);
    // A killed campaign leaves this behind for the next run to clear.
    const std::filesystem::path scratch = campaign_.workers.scratchParent =
        store.folder() / ".scratch";
    remove_all(scratch);
    createFolder(scratch);
    chooseTargets();
    campaign_.supply.seed = seed_.value_or(store.ledger.seed.value_or(std::random_device()()));
    say("Seed: {}", campaign_.supply.seed);

    ProgressLine progress;
    campaign_.onProgress = std::bind_front(&ProgressLine::show, &progress);
    campaign_.onNews = std::bind_front(&ProgressLine::interject, &progress);
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, onInterrupt);
    runCampaign(store, campaign_, interrupted);
    remove_all(scratch);
    writeReports(store);
    progress.interject("\n" + textSummary(store));
    if (json_) print(jsonSummary(store, false) + "\n");
    return std::max(inputStatus, store.ledger.newGroups() > 0 ? Exit::Negative : Exit::Success);
  }

  CampaignOptions campaign_{.jobs = tbb::info::default_concurrency()};
  std::string folder_;
  std::optional<std::uint64_t> seed_;
  Inputs corpus_;
  std::vector<std::string> targets_;
  std::vector<std::string> features_;
  std::optional<Seconds> timeLimit_;
  std::string known_;
  std::string baseline_;
  std::string shard_ = "0/1";
  bool json_ = false;
};

}  // namespace

SubcommandEntry fuzzCommand() {
  return {"fuzz", "Run a campaign against validators, optimisers and drivers",
          "--out findings --time 10m", std::make_unique<Fuzz>()};
}

}  // namespace cfgsmith::cli
