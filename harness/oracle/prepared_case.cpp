#include "harness/oracle/prepared_case.hpp"

#include "emit/skeleton.hpp"

namespace cfgsmith {

PreparedCase::PreparedCase(const Finding& finding) : source_(finding.source) {
  (finding.skeletal ? skeleton_ : test_) = finding.job;
  seek(finding);
}

void PreparedCase::seek(const Finding& finding) {
  if (!finding.fault.message.empty()) sought = finding.fault;
}

const Job& PreparedCase::skeletonJob() {
  if (!skeleton_) skeleton_ = Job{Test{skeleton(source_.recipe.subject(), source_.recipe.version)}};
  return *skeleton_;
}

const Job& PreparedCase::testJob() {
  if (test_) return *test_;
  programs_.push_back(makeProgram(source_.recipe));
  for (const Recipe& other : source_.packed) programs_.push_back(makeProgram(other));
  return test_.emplace(Job{makeTest(programs_), source_.passes, source_.isPack()});
}

std::vector<std::size_t> PreparedCase::wrongIn(const Words& trace) const {
  const Words& expected = test_->test.expected;
  std::vector<std::size_t> wrong;
  for (std::size_t place = 0, start = 0;
       place < programs_.size() && trace.size() == expected.size(); ++place) {
    const auto partOf = [&](std::span<const std::uint32_t> words) {
      return words.subspan(start, programs_[place].traceWords());
    };
    if (!std::ranges::equal(partOf(trace), partOf(expected))) wrong.push_back(place);
    start += programs_[place].traceWords();
  }
  return wrong;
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
  if (!finding.skeletal && programs_.size() == 1 &&
      finding.fault.trace.size() == finding.job.test.expected.size())
    finding.divergence = firstDivergence(programs_[0], finding.job.test, finding.fault.trace);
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
