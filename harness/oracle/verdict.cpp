#include "harness/oracle/verdict.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace cfgsmith {

bool Verdict::rulesOut(FaultKind kind) const {
  if (!passed()) return false;
  const Pass::How how = as<Pass>()->how;
  switch (kind) {
    case FaultKind::WrongResult: return how == Pass::How::Fully;
    case FaultKind::AcceptsInvalid: return how == Pass::How::RightlyRejected;
    case FaultKind::RejectsValid: return how != Pass::How::RightlyRejected;
    default: return true;
  }
}

std::string Verdict::summary() const {
  if (const auto* pass = as<Pass>()) return pass->note;
  if (const auto* skip = as<Skip>()) return "skipped: " + firstLine(skip->reason);
  if (const auto* doubt = as<Inconclusive>()) return "inconclusive: " + doubt->reason;
  if (const auto* error = as<OwnError>()) return "error: " + error->reason;
  return fmt::format("{}: {}", nameOf(fault()->kind),
                     firstLine(fault()->vague ? fault()->message : fault()->signature));
}

}  // namespace cfgsmith
