#include "harness/oracle/prepared_case.hpp"

#include "emit/skeleton.hpp"

namespace cfgsmith {

PreparedCase::PreparedCase(const Finding& finding) : source_(finding.source) {
  (finding.skeletal ? skeleton_ : test_) = finding.job;
}

const Job& PreparedCase::skeletonJob() {
  if (!skeleton_) skeleton_ = Job{Test{skeleton(source_.recipe.subject(), source_.recipe.version)}};
  return *skeleton_;
}

const Job& PreparedCase::testJob() {
  if (!test_) test_ = {makeTest(program_.emplace(makeProgram(source_.recipe))), source_.passes};
  return *test_;
}

const Expectation& PreparedCase::expectation() {
  if (!expectation_)
    expectation_ = expectationFor(source_.recipe.subject(), source_.recipe.version);
  return *expectation_;
}

Finding PreparedCase::findingOn(const TargetInfo& target, Fault fault) {
  Finding finding{target.name, target.description.version, target.isValidator()};
  finding.source = asSeenBy(target, source_);
  finding.job = {jobFor(target).test, finding.source.passes};
  finding.fault = std::move(fault);
  finding.trigger = Trigger::unmeasured(CaseTags::of(finding.source));
  if (!finding.skeletal && program_ &&
      finding.fault.trace.size() == finding.job.test.expected.size())
    finding.divergence = firstDivergence(*program_, finding.job.test, finding.fault.trace);
  if (finding.divergence) {
    // Any later line says how it was judged.
    std::string& message = finding.fault.message;
    message.replace(0, message.find('\n'), finding.divergence->sentence);
  }
  return finding;
}

Case asSeenBy(const TargetInfo& target, Case source) {
  if (!target.description.capabilities.takesPasses) source.passes.clear();
  if (target.isValidator()) source.recipe = {{source.recipe.subject()}, {}, source.recipe.version};
  return source;
}

}  // namespace cfgsmith
