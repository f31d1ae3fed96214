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

class ReplayFindings : public Subcommand {
 public:
  ReplayFindings() = default;
  ReplayFindings(std::vector<std::string> folders, const LimitOptions& limits)
      : folders_(std::move(folders)), limits_(limits) {}

  void declare(Options& options) override {
    options.texts("folders", folders_, "Findings' folders, or folders of them")
        .required()
        .texts("--target", overrides_,
               "Use this in place of a finding's own target of the same kind; may repeat. A "
               "command: or remote: runs only if it is named here");
    limits_.declare(options);
  }

  Exit run() override {
    std::ranges::for_each(overrides_, requireKnownFamily);
    Oracle oracle(limits_.workerSetup(), {}, limits_.time());
    std::set<Exit> statuses;
    for (const std::string& root : folders_) {
      for (const std::filesystem::path& folder : findingFolders(root)) {
        try {
          statuses.insert(replayOne(oracle, folder));
        } catch (const InputError& error) {
          say("cfgsmith: {}", error.what());
          statuses.insert(Exit::BadInput);
        }
      }
    }
    for (const Exit status : {Exit::BadInput, Exit::Negative, Exit::CannotTell}) {
      if (statuses.contains(status)) return status;
    }
    return Exit::Success;
  }

 private:
  // The override nearest to its own target; a lone finding takes any.
  [[nodiscard]] std::optional<std::string> targetNameFor(const Finding& finding, bool alone) const {
    if (std::ranges::count(overrides_, finding.target) > 0) return finding.target;
    const auto sameFamily = std::ranges::find(overrides_, familyOf(finding.target), familyOf);
    if (sameFamily != overrides_.end()) return *sameFamily;
    if (alone && !overrides_.empty()) return overrides_[0];
    return isShellCommand(finding.target) ? std::nullopt : std::optional(finding.target);
  }

  Exit replayOne(Oracle& oracle, const std::filesystem::path& folder) {
    using enum Replay::Result;
    const Finding finding = Finding::load(folder);
    const auto name =
        targetNameFor(finding, folders_.size() == 1 && equivalent(folder, folders_[0]));
    if (!name) {
      report(
          fmt::format("{}: was not run, as its target is a shell command. If you trust it:\n  {}\n",
                      folder.string(), commandToReplay(folder, finding.target)));
      return Exit::CannotTell;
    }
    if (!opened_.contains(*name))
      opened_[*name] = openTargets({*name}, limits_.workerSetup()).front();
    const TargetInfo& target = opened_[*name];
    Replay outcome = replay(oracle, target, finding);
    // A build that fails everything says nothing of this bug.
    if (outcome.result == StillFails && finding.graph().size() > 1) checkHealth(oracle, target);
    const Fault* const fault = outcome.verdict.fault();
    std::string detail = fault != nullptr ? firstLine(fault->message) : outcome.verdict.summary();
    if (target.health->isRetired()) {
      outcome.result = NotRun;
      detail = firstLine(target.health->reason());
    }
    const std::string verdict =
        outcome.result == Passes ? "passes"
        : outcome.result == NotRun
            ? "was not run"
            : fmt::format("{} ({})",
                          outcome.result == StillFails ? "still fails" : "fails in another way",
                          nameOf(fault->kind));
    report(fmt::format("{}: {} on {} ({})\n{}", folder.string(), verdict, target.name,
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
  LimitOptions limits_;
  std::map<std::string, TargetInfo> opened_;
};

}  // namespace

Exit replayFindings(const std::vector<std::string>& folders, const LimitOptions& limits) {
  return ReplayFindings(folders, limits).run();
}

SubcommandEntry replayCommand() {
  return {"replay", "Run findings again; exit 1 while any still fails, 125 if that cannot be told",
          "night/findings/vulkan-crash-1a2b3c4d", std::make_unique<ReplayFindings>()};
}

}  // namespace cfgsmith::cli
