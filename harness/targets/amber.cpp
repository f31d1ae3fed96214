#include "emit/amber.hpp"

#include <fmt/core.h>

#include "harness/targets/tool.hpp"

namespace cfgsmith {
namespace {

using enum Outcome::Status;

class Amber : public Tool {
 public:
  explicit Amber(const TargetOptions& options) : Tool(options, "amber") {}

 private:
  // The device behind it is unknown, so it is treated with the care due to hardware.
  [[nodiscard]] Description describe() const override {
    return {TargetRole::Compiler, version("-V"), false, true};
  }

  Outcome run(const Job& job) override {
    if (!amberCanExpress(job.test)) return {Skipped, "features beyond AmberScript"};
    if (job.test.nesting > kDeepestSafeNesting)
      return {Skipped, "nested too deeply for some drivers"};
    const std::string api = fmt::format("1.{}", vulkanMinorFor(versionOf(job.test.module)));
    Outcome outcome = step("running Amber",
                           {program(), "-d", "-v", api, fileWith("test.amber", toAmber(job.test))});
    if (outcome.status != Rejected) return outcome;
    const auto says = [&](std::string_view text) {
      return outcome.message.find(text) != std::string::npos;
    };
    if (says("Verifier failed"))
      return {Mismatch, outcome.message.substr(0, outcome.message.find('\n'))};
    if (says("vkWaitForFences")) outcome.status = says("Timeout") ? TimedOut : DeviceLost;
    if (says("Unable to create vulkan instance") || says("could not find a suitable") ||
        says("does not support required")) {
      return {Skipped, "Amber found no suitable device"};
    }
    return outcome;
  }
};

}  // namespace

std::unique_ptr<Target> makeAmber(const TargetOptions& options) {
  return std::make_unique<Amber>(options);
}

}  // namespace cfgsmith
