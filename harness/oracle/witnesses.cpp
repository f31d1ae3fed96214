#include "harness/oracle/witnesses.hpp"

#include <fmt/format.h>

#include "support/error.hpp"

namespace cfgsmith {

Witnesses::Witnesses(const std::vector<std::string>& names, const WorkerSetup& setup,
                     Seconds timeLimit)
    : targets_(openTargets(names, setup)), oracle_(setup, targets_, timeLimit) {
  for (const TargetInfo& target : targets_) {
    if (target.health->isRetired())
      throw InputError("--target {}: {}", target.name, target.health->reason());
    if (target.isValidator()) throw InputError("--target {}: it runs no tests", target.name);
  }
}

std::optional<std::string> Witnesses::objectionTo(const Recipe& recipe) {
  const Case source{recipe};
  PreparedCase prepared(source);
  std::vector<std::string> objections;
  for (const TargetInfo& target : targets_) {
    const Verdict verdict = oracle_.look(target, prepared);
    if (verdict.passed()) return std::nullopt;
    objections.push_back(fmt::format("{}: {:.100}", target.name, verdict.summary()));
  }
  return fmt::format("{}", fmt::join(objections, "; "));
}

}  // namespace cfgsmith
