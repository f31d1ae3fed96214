#include "harness/oracle/replay.hpp"

#include <set>

#include "cli/limit_options.hpp"
#include "cli/output.hpp"
#include "cli/subcommands.hpp"
#include "harness/oracle/health_check.hpp"
#include "harness/report/readme.hpp"
#include "harness/targets/target.hpp"

namespace cfgsmith::cli {
namespace {

// A driver is the same kind of tool however it is reached.
std::string kindOfTool(const std::string& target) {
  return isRemote(target) ? "vulkan" : familyOf(target);
}

std::string wordsFor(const Replay& outcome) {
  const auto* pass = outcome.verdict.as<Pass>();
  const bool wasOnlyCompiled = pass != nullptr && pass->how == Pass::How::OnlyCompiled;
  if (outcome.result == Replay::Result::Passes)
    return wasOnlyCompiled ? "compiles without the fault" : "passes";
  if (outcome.result == Replay::Result::NotRun) return "was not run";
  return fmt::format(
      "{} ({}){}",
      outcome.result == Replay::Result::StillFails ? "still fails" : "fails in another way",
      nameOf(outcome.verdict.fault()->kind),
      outcome.isOfRecipe ? ", as the test that it was reduced from," : "");
}

class ReplayFindings : public Subcommand {
 public:
  ReplayFindings() = default;
  ReplayFindings(std::vector<std::string> folders, std::vector<std::string> targets,
                 const LimitOptions& limits)
      : folders_(std::move(folders)), overrides_(std::move(targets)), limits_(limits) {}

  void declare(Options& options) override {
    options.texts("folders", folders_, "Findings' folders, or folders of them")
        .required()
        .texts(
            "--target", overrides_,
            "Run on each of these in place of a finding's own target. Among several findings, "
            "each replaces those of its kind of tool, or is added if there are none. A command: or "
            "remote: runs only if it is named");
    limits_.declare(options);
  }

  Exit run() override {
    std::ranges::for_each(overrides_, requireKnownFamily);
    Oracle oracle(limits_.workerSetup(), {}, limits_.time());
    std::vector<std::pair<std::filesystem::path, Finding>> findings;
    for (const std::string& root : folders_) {
      for (const std::filesystem::path& folder : findingFolders(root))
        notingBadInput([&] { findings.emplace_back(folder, Finding::load(folder)); });
    }
    isAlone_ = findings.size() == 1 && equivalent(findings[0].first, folders_[0]);
    for (const auto& [folder, finding] : findings) kinds_.insert(kindOfTool(finding.target));
    for (const auto& [folder, finding] : findings)
      notingBadInput([&] { replayOne(oracle, folder, finding); });
    for (const Exit status : {Exit::BadInput, Exit::Negative, Exit::CannotTell}) {
      if (statuses_.contains(status)) return status;
    }
    return Exit::Success;
  }

 private:
  void notingBadInput(const std::function<void()>& action) {
    try {
      action();
    } catch (const InputError& error) {
      say("cfgsmith: {}", error.what());
      statuses_.insert(Exit::BadInput);
    }
  }

  const std::vector<TargetInfo>& devicesOf(const std::string& name) {
    if (!opened_.contains(name)) opened_.emplace(name, openTargets({name}, limits_.workerSetup()));
    return opened_.at(name);
  }

  [[nodiscard]] bool replaces(const std::string& name, const Finding& finding) const {
    return isAlone_ || kindOfTool(name) == kindOfTool(finding.target);
  }

  // One that is the kind of no finding takes them all, so that every target that was named is run.
  std::vector<const TargetInfo*> namedTargetsFor(const Finding& finding) {
    std::vector<const TargetInfo*> targets;
    for (const std::string& name : overrides_) {
      if (!replaces(name, finding) && kinds_.contains(kindOfTool(name))) continue;
      for (const TargetInfo& device : devicesOf(name)) {
        if (!std::ranges::contains(targets, device.name, &TargetInfo::name))
          targets.push_back(&device);
      }
    }
    return targets;
  }

  const TargetInfo* ownTargetOf(const Finding& finding) {
    // The devices may come in another order than they did.
    const std::vector<TargetInfo>& devices = devicesOf(finding.target);
    const auto own =
        std::ranges::find(devices, finding.targetId().product,
                          [](const TargetInfo& device) { return device.id().product; });
    return own == devices.end() ? &devices.front() : &*own;
  }

  void replayOne(Oracle& oracle, const std::filesystem::path& folder, const Finding& finding) {
    std::vector<const TargetInfo*> targets = namedTargetsFor(finding);
    const bool keepsItsOwn = std::ranges::none_of(
        overrides_, [&](const std::string& name) { return replaces(name, finding); });
    if (keepsItsOwn && !isShellCommand(finding.target)) {
      targets.push_back(ownTargetOf(finding));
    } else if (keepsItsOwn) {
      statuses_.insert(Exit::CannotTell);
      report(
          fmt::format("{}: was not run, as its target is a shell command. If you trust it:\n  {}\n",
                      folder.string(), commandToReplay(folder, finding.target)));
    }
    bool wasTaken = false;
    for (const TargetInfo* target : targets) {
      const Exit status = replayOn(oracle, *target, finding, folder);
      // One that takes another kind of module has no say.
      if (!target->health->isRetired() && target->isValidator() != finding.skeletal) continue;
      statuses_.insert(status);
      wasTaken = true;
    }
    if (!wasTaken) statuses_.insert(Exit::CannotTell);
  }

  static Exit replayOn(Oracle& oracle, const TargetInfo& target, const Finding& finding,
                       const std::filesystem::path& folder) {
    using enum Replay::Result;
    Replay outcome = replay(oracle, target, finding);
    // A build that fails everything says nothing of this bug.
    const bool isOfEverything =
        finding.isGenerated && finding.source.recipe.subject() == trivialCase().recipe.subject();
    if (outcome.result == StillFails && !isOfEverything) checkHealth(oracle, target);
    const Fault* const fault = outcome.verdict.fault();
    std::string detail = fault != nullptr ? firstLine(fault->message) : outcome.verdict.summary();
    if (target.health->isRetired()) {
      outcome.result = NotRun;
      detail = firstLine(target.health->reason());
    }
    report(fmt::format("{}: {} on {} ({})\n{}", folder.string(), wordsFor(outcome), target.name,
                       target.description.version, detail.empty() ? "" : "  " + detail + "\n"));
    return outcome.result == Passes       ? Exit::Success
           : outcome.result == StillFails ? Exit::Negative
                                          : Exit::CannotTell;
  }

  static void report(const std::string& lines) {
    print(printable(lines));
    flush();
  }

  std::vector<std::string> folders_;
  std::vector<std::string> overrides_;
  bool isAlone_ = false;
  std::set<std::string> kinds_;  // Of tool, among the findings.
  LimitOptions limits_;
  std::map<std::string, std::vector<TargetInfo>> opened_;
  std::set<Exit> statuses_;
};

}  // namespace

Exit replayFindings(const std::vector<std::string>& folders,
                    const std::vector<std::string>& targets, const LimitOptions& limits) {
  return ReplayFindings(folders, targets, limits).run();
}

SubcommandEntry replayCommand() {
  return {"replay", "Run findings again; exit 1 while any still fails, 125 if that cannot be told",
          "night/findings/vulkan-crash-1a2b3c4d", std::make_unique<ReplayFindings>()};
}

}  // namespace cfgsmith::cli
