#pragma once

#include "corpus/finding.hpp"
#include "harness/execution/discovery.hpp"
#include "harness/oracle/expectation.hpp"
#include "harness/oracle/verdict.hpp"

namespace cfgsmith {

// A case in the forms that targets take, each made on first use. Its source must outlive it.
class PreparedCase {
 public:
  explicit PreparedCase(const Case& source) : source_(source) {}
  // From a stored job, in search of its fault.
  explicit PreparedCase(const Finding& finding);

  const Job& skeletonJob();
  const Job& testJob();
  const Job& jobFor(const TargetInfo& target) {
    return target.isValidator() ? skeletonJob() : testJob();
  }
  const Expectation& expectation();
  [[nodiscard]] const Case& source() const { return source_; }

  // Takes the finding's fault as the sought one, if it has any.
  void seek(const Finding& finding);

  // The tests of its pack, by their places, whose parts of this trace are wrong.
  [[nodiscard]] std::vector<std::size_t> wrongIn(const Words& trace) const;
  // The record of its fault on a target, with only the parts of the case that the target sees.
  Finding findingOn(const TargetInfo& target, Fault fault);

  std::optional<Verdict> clearance;  // A pass if its test may go to a driver.
  // If the question is whether it shows this fault, a translator is judged by that one's route.
  std::optional<Fault> sought;

 private:
  const Case& source_;
  std::optional<Job> skeleton_;
  std::optional<Job> test_;
  std::vector<Program> programs_;
  std::optional<Expectation> expectation_;
};

// The parts of a case that the target sees.
Case asSeenBy(const TargetInfo& target, Case source);

}  // namespace cfgsmith
