#include <absl/strings/str_split.h>

#include "harness/targets/tool.hpp"

namespace cfgsmith {
namespace {

class Optimiser : public Tool {
 public:
  explicit Optimiser(const TargetOptions& options) : Tool(options, "spirv-opt") {}

 private:
  [[nodiscard]] Description describe() const override {
    return {TargetRole::Transformer, version(), true};
  }

  Outcome run(const Job& job) override {
    if (needsCooperation(job.test)) return {Outcome::Status::Skipped, "barriers and ballots"};
    std::vector<std::string> command{program()};
    for (const std::string& step : job.passes) {
      for (const auto flag : absl::StrSplit(step, ' ')) command.emplace_back(flag);
    }
    const std::string output = freshFile("out.spv");
    command.insert(command.end(), {fileWith("in.spv", asBytes(job.test.module)), "-o", output});
    Outcome outcome = step("optimising", command);
    if (outcome.message.find("Unknown flag") != std::string::npos)
      return {Outcome::Status::Skipped, "a pass that it lacks"};
    if (outcome.status != Outcome::Status::Done) return outcome;
    outcome = collectModule(output);
    if (outcome.status == Outcome::Status::BadOutput) nameGuiltyPass(command, outcome);
    return outcome;
  }

  // Later passes turn one mistake into many different ones, so the first is the signature.
  void nameGuiltyPass(std::vector<std::string> command, Outcome& outcome) {
    constexpr std::string_view kBlame = "Validation failed after pass ";
    command.insert(command.begin() + 1, "--validate-after-all");
    const Outcome checked = step("optimising", command);
    const std::size_t found = checked.message.find(kBlame);
    if (found == std::string::npos) return;
    const std::size_t start = found + kBlame.size();
    outcome.signature = checked.message.substr(start, checked.message.find('\n', start) - start) +
                        ": " + checked.signature;
    outcome.message = checked.message;
  }
};

}  // namespace

std::unique_ptr<Target> makeOptimiser(const TargetOptions& options) {
  return std::make_unique<Optimiser>(options);
}

}  // namespace cfgsmith
