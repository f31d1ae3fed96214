#include "harness/report/report.hpp"

#include "cli/campaign_status.hpp"
#include "cli/output.hpp"
#include "cli/subcommands.hpp"
#include "harness/campaign/merge.hpp"
#include "harness/triage/known_issues.hpp"

namespace cfgsmith::cli {
namespace {

class Report : public Subcommand {
 public:
  explicit Report(bool merges) : merges_(merges) {}

 private:
  void declare(Options& options) override {
    if (merges_) options.texts("shards", shards_, "Campaigns' folders").required();
    options
        .text(merges_ ? "--out" : "folder", folder_,
              merges_ ? "The folder for the merged campaign" : "A campaign's folder")
        .required()
        .text("--known", known_, "A known-issues file, in place of the one that the campaign used")
        .flag("--json", json_, "Print the summary as JSON");
  }

  Exit run() override {
    const auto known = known_.empty() ? std::nullopt : std::optional(KnownIssues(known_));
    requireRoomForReports(folder_);
    Store store(folder_, merges_ ? Store::Access::Write : Store::Access::Read);
    if (merges_) mergeShards(store, shards_);
    if (known) known->apply(store.state);
    if (merges_) store.commit();
    writeReports(store);
    say("{}", textSummary(store));
    if (json_) print(jsonSummary(store, true) + "\n");
    return exitStatusOf(store.state);
  }

  bool merges_;
  std::vector<std::string> shards_;
  std::string folder_;
  std::string known_;
  bool json_ = false;
};

}  // namespace

SubcommandEntry reportCommand() {
  return {"report", "Summarise a campaign, and write its HTML and JUnit reports", "findings",
          std::make_unique<Report>(false)};
}

SubcommandEntry mergeCommand() {
  return {"merge", "Merge shards into one campaign and report", "night/shard-* --out night/all",
          std::make_unique<Report>(true)};
}

}  // namespace cfgsmith::cli
