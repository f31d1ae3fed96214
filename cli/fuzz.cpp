#include <absl/strings/numbers.h>
#include <tbb/info.h>
#include <unistd.h>

#include <random>

#include "cli/campaign_status.hpp"
#include "cli/constraint_options.hpp"
#include "cli/inputs.hpp"
#include "cli/interrupt.hpp"
#include "cli/limit_options.hpp"
#include "cli/subcommands.hpp"
#include "harness/campaign/campaign.hpp"
#include "harness/campaign/packing.hpp"
#include "harness/report/report.hpp"
#include "harness/targets/target.hpp"

namespace cfgsmith::cli {
namespace {

// On a terminal one line is redrawn; in a log, lines come ever less often.
class ProgressLine {
 public:
  void show(const Sample& totals, std::size_t groups) {
    const double elapsed = secondsSince(start_);
    if (elapsed < next_) return;
    next_ = elapsed + (isTerminal_ ? 0.25 : std::clamp(elapsed / 4, 2.0, 300.0));
    fmt::print(stderr, "{}{:.0f} s: {} graphs, {} runs, {} groups of findings{}",
               isTerminal_ ? "\r\x1b[K" : "", totals.seconds, totals.graphs, totals.runs, groups,
               isTerminal_ ? "" : "\n");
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
        .number("--blocks", campaign_.cases.blocks, 1, kMaxBlocks,
                "The size of every graph (default: 5 to 40, or 1 to 36 under a constraint)")
        .texts("--corpus", corpus_.paths, "Test these graphs, then edits of them; may repeat")
        .texts("--target", targets_,
               "spirv-val[:PATH], vulkan[:ICD.json][#DEVICE], radv[:GPU], spirv-opt[:PATH], "
               "spirv-cross[:PATH], naga[:PATH], tint[:PATH], amber:PATH, "
               "command:TEXT or remote:COMMAND; may repeat (default: what the machine has)")
        .texts("--features", features_, "The only test features to use, or none (default: all)")
        .number("--pack", campaign_.largestPack, 1, kLargestPack,
                "The most tests in one module; with 1, all are fully traced (default: as suits "
                "each target)")
        .number("--device-losses", deviceLosses_, 1, 1000,
                "Retire a target once it has lost or hung its device this often (default: 3)")
        .text("--known", known_, "A known-issues file, whose groups do not fail the job")
        .text("--baseline", baseline_,
              "An earlier campaign's folder; only groups that it lacks are new")
        .texts("--baseline-target", baselineTargets_,
               "The baseline's build of a target, if that has moved or is a command. A new group "
               "that it passes is a regression; may repeat")
        .text("--shard", shard_, "I/N: run only the I-th of N parts")
        .flag("--json", json_, "End by printing the summary as JSON");
    constraint_.declare(options);
    engine_.declare(options);
    limits_.declare(options);
  }

  void parseShard() {
    const std::size_t slash = shard_.find('/');
    if (slash == std::string::npos ||
        !absl::SimpleAtoi(shard_.substr(0, slash), &campaign_.cases.shard) ||
        !absl::SimpleAtoi(shard_.substr(slash + 1), &campaign_.cases.shards) ||
        campaign_.cases.shards == 0 || campaign_.cases.shard > campaign_.cases.shards) {
      throw InputError("--shard: '{}' is not I/N, with I from 0 to N-1 or from 1 to N", shard_);
    }
    campaign_.cases.shard %= campaign_.cases.shards;
  }

  void parseQuery() {
    const Engine engine = engine_.engine();
    if (engine == Engine::Z3 && !corpus_.paths.empty())
      throw InputError("--engine z3 takes every graph from the solver, so it excludes --corpus");
    if (!constraint_.isAnyGiven() && engine == Engine::Default) return;
    campaign_.cases.query = {constraint_.constraint(), engine, constraint_.version(),
                             constraint_.violates(), constraint_.text()};
  }

  // A validator is shown a test's largest function, so callees too must meet the constraint.
  [[nodiscard]] CallGraph withAllowedCallees(const CallGraph& shader) const {
    const std::optional<GraphQuery>& query = campaign_.cases.query;
    if (!query || shader.calls.empty()) return shader;
    return shader.within(
        [&](const Graph& callee) { return query->constraint.satisfiedBy(callee); });
  }

  Exit loadInputs() {
    parseShard();
    parseQuery();
    if (!known_.empty()) campaign_.knownIssues = KnownIssues(known_);
    if (!features_.empty()) {
      const Features named =
          features_[0] == "none" ? Features() : Features::named(commaSeparated(features_));
      campaign_.cases.features = named | named.consistent();
    }
    campaign_.timeLimit = limits_.time();
    campaign_.workers = limits_.workerSetup();
    for (const std::string& name : targets_) campaign_.askedFor.push_back(normalisedTarget(name));
    if (baseline_.empty() && !baselineTargets_.empty())
      throw InputError("--baseline-target needs --baseline");
    std::ranges::for_each(baselineTargets_, requireKnownFamily);
    const Exit status = corpus_.forEach([&](const Imported& imported) {
      campaign_.cases.corpus.push_back(withAllowedCallees(imported.seed().shader));
      return Exit::Success;
    });
    if (!corpus_.paths.empty() && campaign_.cases.corpus.empty())
      throw InputError("--corpus: no graph was read");
    return status;
  }

  void chooseTargets() {
    auto& targets = campaign_.targets;
    const Deadline stop = Deadline().orWhen(stopRequest);
    targets = targets_.empty() ? discoverTargets(campaign_.workers, stop)
                               : openTargets(targets_, campaign_.workers, stop);
    SchedulerOptions& cases = campaign_.cases;
    cases.forValidators = cases.forCompilers = false;
    bool hasDriver = false;
    for (const TargetInfo& target : targets) {
      target.health->lossesToRetire = deviceLosses_;
      target.health->onNews = [this, name = target.name](const std::string& news) {
        campaign_.onNews(name + " " + news);
      };
      say("Target: {} ({})", target.name, target.description.version);
      if (target.health->isRetired()) continue;
      (target.isValidator() ? cases.forValidators : cases.forCompilers) = true;
      hasDriver |= familyOf(target.name) == "vulkan";
    }
    if (!hasDriver && (targets_.empty() || std::ranges::count(targets_, "vulkan") > 0))
      say("{}", kHowToGetADriver);
  }

  void runIn(Store& store, ProgressLine& progress) {
    for (const auto& entry : std::filesystem::directory_iterator(store.folder())) {
      if (ScratchFolder::isOne(entry.path())) remove_all(entry.path());
    }
    campaign_.workers.scratchParent = store.folder();
    chooseTargets();
    campaign_.baselineTargets =
        pairOldBuilds(baselineTargets_, campaign_.targets, campaign_.workers);
    campaign_.cases.seed = seed_.value_or(store.state.seed.value_or(std::random_device()()));
    say("Seed: {}", campaign_.cases.seed);
    campaign_.onProgress = std::bind_front(&ProgressLine::show, &progress);
    campaign_.onNews = std::bind_front(&ProgressLine::interject, &progress);
    graphs_ = supplyFor(campaign_.cases, campaign_.jobs);
    runCampaign(store, campaign_, *graphs_, stopRequest);
  }

  Exit run() override {
    const Exit status = runAndReport();
    if (!campaign_.cases.query) return status;
    // The solver may still be busy, and returning would wait for it.
    flush();
    std::_Exit(static_cast<int>(status));
  }

  Exit runAndReport() {
    const Exit inputStatus = loadInputs();
    requireRoomForReports(folder_);
    std::optional<Store> baseline;
    if (!baseline_.empty()) campaign_.baseline = &baseline.emplace(baseline_, Store::Access::Read);
    Store store(folder_, Store::Access::Write);
    stopOnInterrupt();
    // If this run is killed, what it leaves must not pass for a clean night.
    store.state.phase = CampaignState::Phase::Running;
    store.commit();
    writeReports(store);
    ProgressLine progress;
    try {
      runIn(store, progress);
    } catch (const std::exception& error) {
      say("cfgsmith: {}", error.what());
      store.state.problems.push_back({"campaign", error.what()});
      writeReports(store);
      return Exit::BadInput;
    }
    writeReports(store);
    progress.interject("\n" + textSummary(store));
    if (json_) print(jsonSummary(store, false) + "\n");
    const Exit status = exitStatusOf(store.state);
    return status == Exit::NotTested || inputStatus == Exit::Success ? status : inputStatus;
  }

  CampaignOptions campaign_{.jobs = tbb::info::default_concurrency()};
  std::unique_ptr<GraphSupply> graphs_;
  std::string folder_;
  std::optional<std::uint64_t> seed_;
  Inputs corpus_;
  std::vector<std::string> targets_;
  std::vector<std::string> features_;
  ConstraintOptions constraint_;
  EngineOption engine_;
  LimitOptions limits_;
  int deviceLosses_ = kDefaultDeviceLosses;
  std::string known_;
  std::string baseline_;
  std::vector<std::string> baselineTargets_;
  std::string shard_ = "0/1";
  bool json_ = false;
};

}  // namespace

SubcommandEntry fuzzCommand() {
  return {"fuzz", "Run a campaign against validators, optimisers and drivers",
          "--out findings --time 10m", std::make_unique<Fuzz>()};
}

}  // namespace cfgsmith::cli
