#include "cli/output.hpp"
#include "cli/subcommands.hpp"
#include "harness/execution/discovery.hpp"
#include "harness/execution/serve.hpp"

namespace cfgsmith::cli {
namespace {

class Targets : public Subcommand {
  void declare(Options&) override {}

  Exit run() override {
    constexpr std::array kRoles{"validates", "executes", "compiles", "transforms"};
    const auto list = [&](const std::vector<TargetInfo>& targets, std::string_view remark) {
      for (const TargetInfo& target : targets) {
        const Description& description = target.description;
        print(fmt::format("{}\t{}{}\t{}\n", target.name,
                          kRoles.at(static_cast<std::size_t>(description.role)), remark,
                          description.version));
      }
    };
    const std::vector<TargetInfo> targets = discoverTargets({});
    list(targets, "");
    for (const char* name : {"radv", "tint", "amber"}) list(tryTarget(name, {}), ", if named");
    const auto executes = [](const TargetInfo& target) {
      return target.description.role == TargetRole::Executor;
    };
    if (std::ranges::none_of(targets, executes)) say("{}", kHowToGetADriver);
    return Exit::Success;
  }
};

class Serve : public Subcommand {
  void declare(Options& options) override {
    options.text("target", target_, "").required().text("scratch", scratch_, "").required();
  }
  Exit run() override { serve(target_, scratch_); }

  std::string target_;
  std::string scratch_;
};

}  // namespace

SubcommandEntry targetsCommand() {
  return {"targets", "List the targets that this machine offers", "", std::make_unique<Targets>()};
}

SubcommandEntry workerCommand() { return {"worker", "", "", std::make_unique<Serve>()}; }

}  // namespace cfgsmith::cli
