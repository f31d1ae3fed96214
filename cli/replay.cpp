#include "cli/output.hpp"
#include "cli/subcommands.hpp"
#include "harness/campaign/campaign.hpp"
#include "harness/triage/investigation.hpp"

namespace cfgsmith::cli {
namespace {

class Replay : public Subcommand {
 public:
  explicit Replay(std::vector<std::string> folders = {}) : folders_(std::move(folders)) {}
  void declare(Options& options) override {
    options.texts("folders", folders_, "Findings' folders, or folders of them")
        .required()
        .texts("--target", overrides_,
               "Use this in place of a finding's own target of the same kind; may repeat")
        .duration("--timeout", timeLimit_, "As for fuzz");
  }

  Exit run() override {
    Oracle bench({}, {}, timeLimit_.value_or(kDefaultTimeLimit));
    Exit worst = Exit::Success;
    for (const std::string& root : folders_) {
      for (const std::filesystem::path& folder : findingFolders(root)) {
        try {
          worst = std::max(worst, replayOne(bench, folder));
        } catch (const InputError& error) {
          say("cfgsmith: {}", error.what());
          worst = Exit::BadInput;
        }
      }
    }
    return worst;
  }

 private:
  // An override of its own family if there is one; a lone finding takes any.
  const TargetInfo& targetFor(const Finding& finding, bool alone) {
    const auto sameFamily = [&](const std::string& name) {
      return familyOf(name) == familyOf(finding.target);
    };
    const auto match = std::ranges::find_if(overrides_, sameFamily);
    const std::string& name = match != overrides_.end()      ? *match
                              : alone && !overrides_.empty() ? overrides_[0]
                                                             : finding.target;
    if (!opened_.contains(name)) opened_[name] = openTargets({name}, {}).front();
    return opened_[name];
  }

  Exit replayOne(Oracle& bench, const std::filesystem::path& folder) {
    const Finding finding = Finding::load(folder);
    const TargetInfo& target =
        targetFor(finding, folders_.size() == 1 && equivalent(folder, folders_[0]));
    const Verdict trial = replay(bench, target, finding);
    const std::string verdict = trial.fault
                                    ? fmt::format("still fails ({})", nameOf(trial.fault->kind))
                                : trial.ran ? "passes"
                                            : "was not run";
    const std::string detail = trial.fault ? trial.fault->message : trial.note;
    print(printable(fmt::format(
        "{}: {} on {} ({})\n{}", folder.string(), verdict, target.name, target.description.version,
        detail.empty() ? "" : "  " + detail.substr(0, detail.find('\n')) + "\n")));
    flush();
    return trial.fault ? Exit::Negative : trial.ran ? Exit::Success : Exit::BadInput;
  }

  std::vector<std::string> folders_;
  std::vector<std::string> overrides_;
  std::optional<Seconds> timeLimit_;
  std::map<std::string, TargetInfo> opened_;
};

}  // namespace

Exit replayFindings(const std::vector<std::string>& folders) { return Replay(folders).run(); }

SubcommandEntry replayCommand() {
  return {"replay", "Run findings again; exit 1 while any still fails",
          "night/findings/vulkan-crash-1a2b3c4d", std::make_unique<Replay>()};
}

}  // namespace cfgsmith::cli
