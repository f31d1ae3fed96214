#include "harness/targets/amber.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include "emit/amber.hpp"
#include "harness/targets/tool.hpp"
#include "spirv/validation.hpp"

namespace cfgsmith {
namespace {

using enum Outcome::Status;

class Amber : public Tool {
 public:
  explicit Amber(const TargetOptions& options) : Tool(options, "amber") {}

 private:
  // Amber does not check `-v` against the device, so the device is asked. A wrapper may reach any
  // device, so it gets the care due to hardware unless it says that it is none.
  [[nodiscard]] Description describe() const override {
    const std::string facts = runProcess({program(), "-d", "-V"}, Deadline(Seconds(30))).output;
    const auto fact = [&](const std::string& name) {
      std::string value;
      RE2::PartialMatch(facts, RE2(name + ": *([^\r\n]*)", RE2::Latin1), &value);
      return value;
    };
    unsigned apiMinor = 0;
    RE2::PartialMatch(fact("apiVersion"), R"(^1\.(\d+))", &apiMinor);
    const std::string device = fact("deviceName");
    const std::string driver = fact("driverInfo");
    return {TargetRole::Compiler,
            device.empty()
                ? "device unknown"
                : fmt::format("{}, {}", device, driver.empty() ? fact("driverVersion") : driver),
            {kBeyondAmber, newestSpirvFor(apiMinor), kDeepestSafeNesting, false, kUsualPackBlocks},
            fact("deviceType") != "cpu"};
  }

  Outcome run(const Job& job) override {
    // The campaign's time limit applies, not Amber's own.
    constexpr const char* kFenceMilliseconds = "86400000";
    CommandLine command =
        amberLine({program(), fileWith("test.amber", toAmber(job.test))}, job.test);
    command.insert(command.end() - 1, {"-f", kFenceMilliseconds});
    Outcome outcome = step({"running Amber", Stage::Actor::Device}, command);
    if (mayBeValidatorBug(outcome.message)) {
      command.insert(command.end() - 1, kAmberSkipValidation);
      outcome = step({"running Amber", Stage::Actor::Device}, command);
    }
    return readAmberOutput(outcome).value_or(outcome);
  }
};

}  // namespace

// Amber may crash as it tidies up after any of these, and a pipe may lose its exit status.
std::optional<Outcome> readAmberOutput(const Outcome& run) {
  const auto lineWith = [&](const char* pattern) {
    std::string line;
    RE2::PartialMatch(run.message, RE2(fmt::format("(?m)^(.*(?:{}).*)$", pattern), RE2::Latin1),
                      &line);
    return line;
  };
  const auto says = [&](const char* pattern) { return !lineWith(pattern).empty(); };
  if (const std::string line = lineWith("Verifier failed"); !line.empty())
    return Outcome{Mismatch, line};
  if (says("vkWaitForFences Timeout"))
    return Outcome{TimedOut, "It did not finish in time", "", run.stage};
  if (says("OUT_OF_(HOST|DEVICE)_MEMORY|vk(Allocate|Map)Memory Fail|Find Proper Memory Fail"))
    return Outcome{Skipped, "out of device memory"};
  if (says("vkWaitForFences Fail|vkQueueSubmit Fail"))
    return Outcome{DeviceLost, run.message, "device lost"};
  if (says("Unable to (find Vulkan device|create (vulkan|engine config)|enumerate physical)|"
           "does not support (all )?required|Missing required instance extensions|"
           "Missing subgroup operation|Subgroup operations not supported"))
    return Outcome{Skipped, "Amber found no suitable device"};
  if (says("Shader assembly failed: |Invalid shader: |Unable to parse SPIR-V target environment"))
    return Outcome{Skipped, "Amber's own SPIRV-Tools refuse it"};
  if (says(R"(\.amber: \d+: unknown )"))
    return Outcome{OurMistake, "Amber cannot read the script\n" + run.message};
  if (run.status != Done && run.status != Rejected) return std::nullopt;
  if (says(R"(vkCreate\w+ Fail)") || says("Summary: .* [1-9][0-9]* fail"))
    return Outcome{Rejected, run.message};
  if (says("Summary: 0 pass")) return Outcome{Skipped, "Amber ran nothing"};
  return std::nullopt;
}

std::unique_ptr<Target> makeAmber(const TargetOptions& options) {
  return std::make_unique<Amber>(options);
}

}  // namespace cfgsmith
