#include "harness/reduce/module_reducer.hpp"

#include "harness/oracle/wrong_value.hpp"
#include "harness/reduce/edits/edits.hpp"
#include "harness/reduce/edits/weight.hpp"
#include "harness/reduce/module_trial.hpp"
#include "harness/reduce/test_edits.hpp"
#include "support/error.hpp"

namespace cfgsmith {
namespace {

// Bold edits come first.
std::vector<edits::Finder> findersFor(const Finding& finding, bool isValid) {
  using namespace edits;
  using enum Which;
  if (!isValid) return {dropDebugInformation, dropUnused};
  std::vector<Finder> finders{dropDebugInformation,
                              dropUnused,
                              dropHints,
                              dropEffects,
                              skipConstructs,
                              endBlocks,
                              keepOnlySuccessor(0),
                              keepOnlySuccessor(1),
                              skipArms(0),
                              skipArms(1),
                              dropCases,
                              fuseBlocks,
                              bypassBlocks,
                              openLoops(false),
                              openLoops(true)};
  finders.push_back(valuesToConstants(Observed, false));
  finders.emplace_back(storeIndexes);
  // It is an ingredient of its own, so only a telling signature can vouch for it.
  for (const Which which : {Observed, Zero, One}) {
    if (!finding.fault.vague) finders.push_back(valuesToConstants(which, true));
    if (which != Observed) finders.push_back(valuesToConstants(which, false));
  }
  finders.append_range(std::initializer_list<Finder>{
      valuesToOperands(0), valuesToOperands(1), valuesToEarlierOnes(0, true),
      valuesToEarlierOnes(0, false), valuesToEarlierOnes(1, true), valuesToEarlierOnes(1, false),
      inlineCalls, dropParameters, dropReturnValues, declarationsToOthers(0),
      declarationsToOthers(1), declarationsToOthers(2), buffersToWords, usesToZero,
      dropRequirements});
  // These leave no result to be wrong.
  if (finding.fault.kind != FaultKind::WrongResult)
    finders.append_range(std::initializer_list<Finder>{dropStoresAlone, storesToVariable(false)});
  if (!finding.fault.vague) finders.push_back(storesToVariable(true));
  return finders;
}

class ModuleReducer {
 public:
  explicit ModuleReducer(ModuleTrial& trial) : trial_(trial), module_(job().test.module) {}

  void run() {
    preferDefaultPipeline();
    // What cannot be shown to be defined can still be compiled.
    if (!std::holds_alternative<Words>(trial_.run().result) &&
        trial_.best().fault.kind != FaultKind::WrongResult) {
      Test compiled = job().test;
      compiled.expected.resize(compiled.traceWords());
      compiled.invocations = 0;
      offer(std::move(compiled));
    }
    const std::vector<edits::Finder> finders = findersFor(trial_.best(), trial_.startedValid());
    // Round and round, until each has failed since the last success.
    for (std::size_t turn = 0, idle = 0; idle < finders.size() && !trial_.isOver(); ++turn) {
      if (turn % finders.size() == 0 && dropInvocations()) idle = 0;
      idle = applyInRuns(finders[turn % finders.size()], turn < finders.size()) ? 0 : idle + 1;
    }
    if (!trial_.best().skeletal)
      offer(withShorterBuffers(job().test, trial_.run(), trial_.best().fault.trace));
    module_.renumber();
    offer(module_.words());
    preferDefaultPipeline();
  }

 private:
  [[nodiscard]] const Job& job() const { return trial_.best().job; }
  bool offer(Test test) { return trial_.offer({std::move(test), job().passes}); }
  bool offer(Words module) {
    Test test = job().test;
    test.module = std::move(module);
    return offer(std::move(test));
  }

  // Among all its passes, one wrong result looks like another.
  void preferDefaultPipeline() {
    const std::vector<std::string>& passes = job().passes;
    if (passes.empty() || trial_.best().fault.vague || (passes.size() == 1 && isPreset(passes[0])))
      return;
    trial_.offer({job().test, {"-O"}});
  }

  bool dropInvocations() {
    for (Test& smaller : withFewerInvocations(job().test)) {
      if (!offer(std::move(smaller))) continue;
      module_ = EditableModule(job().test.module);
      return true;
    }
    return false;
  }

  bool apply(std::span<const edits::Edit> run) {
    EditableModule edited = module_;
    for (const edits::Edit& edit : run) edit(edited);
    edited.tidy();
    if (edits::weightOf(edited) >= edits::weightOf(module_) || !offer(edited.words())) return false;
    module_ = std::move(edited);
    return true;
  }

  // All at once, and then in ever shorter runs. Once most is gone, few runs of several succeed.
  bool applyInRuns(const edits::Finder& find, bool isFirstRound) {
    constexpr std::size_t kShortening = 4;
    constexpr std::size_t kFewEdits = 32;
    const auto shorter = [&](std::size_t length) -> std::size_t {
      if (length == 1) return 0;
      return length <= kFewEdits && !isFirstRound ? 1
                                                  : std::max<std::size_t>(length / kShortening, 1);
    };
    const auto list = [&] { return find(edits::Survey(module_, trial_.run().constant)); };
    bool progress = false;
    edits::Edits found = list();
    for (std::size_t length = found.size(); length > 0; length = shorter(length)) {
      for (std::size_t start = 0; start < found.size() && !trial_.isOver();) {
        if (apply(std::span(found).subspan(start, std::min(length, found.size() - start)))) {
          progress = true;
          found = list();
        } else {
          start += length;
        }
      }
    }
    return progress;
  }

  ModuleTrial& trial_;
  EditableModule module_;  // The best test's.
};

std::optional<Finding> confirmed(Oracle& oracle, const TargetInfo& target, Finding reduced) {
  PreparedCase prepared(reduced);
  const Verdict verdict = oracle.confirm(target, prepared);
  if (!verdict.failsLike(reduced.fault)) return std::nullopt;
  Fault& fault = reduced.fault = *verdict.fault();
  const Test& test = reduced.job.test;
  // Any later line says how it was judged.
  if (fault.trace.size() == test.expected.size() && !reduced.skeletal)
    fault.message.replace(0, fault.message.find('\n'), describeWrongValue(test, fault.trace));
  return reduced;
}

// The smallest test may have failed only by what its worker had run before, or by a short wait. So
// it goes back, in ever longer steps, to one that fails in a fresh worker.
std::optional<Finding> reducedWith(double patience, Oracle& oracle, const TargetInfo& target,
                                   const Finding& finding, const Deadline& deadline) {
  ModuleTrial trial(oracle, target, finding, patience, deadline);
  ModuleReducer(trial).run();
  const std::deque<Finding>& taken = trial.taken();
  for (std::size_t back = 1; back < taken.size(); back *= 2) {
    if (auto reduced = confirmed(oracle, target, taken[taken.size() - back])) return reduced;
  }
  return std::nullopt;
}

}  // namespace

Finding reduceModule(Oracle& oracle, const TargetInfo& target, const Finding& finding,
                     const Deadline& deadline) {
  const Fault::Circumstance circumstance = finding.fault.circumstance;
  if (finding.flaky || deadline.passed() || circumstance == Fault::Circumstance::DeviceLost ||
      circumstance == Fault::Circumstance::LinkDropped)
    return finding;
  const FaultKind kind = finding.fault.kind;
  PreparedCase prepared(finding);
  // Some faults show only at a worker's first sight of a module.
  if (kind != FaultKind::Hang && !oracle.look(target, prepared).failsLike(finding.fault) &&
      !oracle.confirm(target, prepared).failsLike(finding.fault))
    return finding;
  try {
    return reducedWith(oracle.patienceToReduce(target, prepared, kind), oracle, target, finding,
                       deadline)
        .value_or(finding);
  } catch (const InputError&) {
    // Its module is newer than the linked library.
    return finding;
  }
}

}  // namespace cfgsmith
