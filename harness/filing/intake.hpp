// Finds how an input that a user gives fails on a target.
#pragma once

#include <expected>

#include "corpus/user_input.hpp"
#include "harness/oracle/oracle.hpp"

namespace cfgsmith {

struct NoFailure {
  // The later ones say more, and so are the ones to report.
  enum class Cause : std::uint8_t { Declined, Passes, NotTested, InputAtFault, OutOfTime };

  Cause cause = Cause::Declined;
  std::string detail;
};

// The finding is confirmed, and not yet reduced. It is a generated one only for a validator that
// fails on a graph's skeleton too.
using Intake = std::expected<Finding, NoFailure>;

// The optimiser's steps that flags stand for. Throws an InputError for one that is unknown.
std::vector<std::string> stepsNamed(const std::vector<std::string>& flags);

// Without `passes`, an optimiser gets those of the script, or else each step in turn. Throws an
// InputError if the input is wrong.
Intake failureOf(Oracle& oracle, const TargetInfo& target, const UserInput& input,
                 const std::vector<std::string>& passes);
// Of a finding's stored test, which is taken as a user's own.
Intake failureOf(Oracle& oracle, const TargetInfo& target, const Finding& stored,
                 const std::vector<std::string>& passes);

}  // namespace cfgsmith
