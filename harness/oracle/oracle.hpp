#pragma once

#include <map>

#include "harness/execution/discovery.hpp"
#include "harness/oracle/expectation.hpp"

namespace cfgsmith {

// A hang must outlast this many time limits, so that a busy machine raises no alarm.
inline constexpr double kConfirmingPatience = 4;

// What came of trying one case on one target.
struct Verdict {
  std::optional<Fault> fault;
  std::string note;  // Why it was skipped or is not held against the target; counted, not reported.
  bool ran = true;
  bool lostDevice = false;
};

// A case in the forms that targets take, each made on first use.
class Prepared {
 public:
  explicit Prepared(const Case& source) : source_(source) {}
  // From a stored job.
  explicit Prepared(const Finding& finding);

  const Job& skeletonJob();
  const Job& testJob();
  const Expectation& expectation();
  // Null for a stored job.
  const Program* program();
  [[nodiscard]] const Case& source() const { return source_; }

  std::optional<bool> cleared;  // Whether its test may go to a driver.

 private:
  const Case& source_;
  std::optional<Job> skeleton_;
  std::optional<Job> test_;
  std::optional<Program> program_;
  std::optional<Expectation> expectation_;
};

// One thread's workers, and the judgement of what they answer.
class Oracle {
 public:
  // `drivers` confirm that a tool's output is wrong; if there are none, the machine's are used.
  Oracle(WorkerSetup setup, std::vector<TargetInfo> drivers, Seconds timeLimit, Deadline stop = {});

  // A tool's wrong result rests on one executor here, and a hang on a short wait. With `patience`
  // below 1, on a shorter one.
  Verdict examine(const TargetInfo& target, Prepared& prepared, double patience = 1);
  // In a fresh worker, with a longer wait and a second executor: what a finding must pass.
  Verdict confirm(const TargetInfo& target, Prepared& prepared,
                  double patience = kConfirmingPatience);

  // From `least` up to 1, as the target's runs have been slow. Hardware always gets 1.
  double patienceFor(const TargetInfo& target, double least);

 private:
  Worker& worker(const std::string& target);
  Outcome run(const std::string& target, const Job& job, double patience);
  Verdict examineByRole(const TargetInfo& target, Prepared& prepared, double patience,
                        bool confirming);
  Verdict examineValidator(const TargetInfo& target, Prepared& prepared, double patience);
  Verdict examineTest(const TargetInfo& target, Prepared& prepared, double patience,
                      bool confirming);
  Verdict examineOutput(const Test& original, Words output, bool confirming);
  bool cleared(Prepared& prepared);

  WorkerSetup setup_;
  std::optional<std::vector<TargetInfo>> drivers_;
  Seconds timeLimit_;
  Deadline stop_;
  std::map<std::string, Worker> workers_;
};

// The record of a fault that `confirm` gave.
Finding findingOf(const TargetInfo& target, Prepared& prepared, Fault fault);

}  // namespace cfgsmith
