#include "harness/oracle/output_verdict.hpp"

#include <fmt/core.h>

#include "harness/oracle/outcome_verdict.hpp"

namespace cfgsmith {
namespace {

Dispatch dispatchOf(const Test& test) {
  Dispatch dispatch{.invocations = test.invocations,
                    .specialization = test.specialization,
                    .input = test.input,
                    .longestPath = std::max(test.stride, test.longestPath),
                    .imageRows = test.features.has(Feature::Images) ? kImageRows : 0,
                    .stageOutputs = test.stageOutputs() > 0};
  for (const OwnBuffer& buffer : test.ownBuffers) {
    dispatch.ownBuffers.push_back({buffer.set, buffer.binding, buffer.start.size()});
    dispatch.output.append_range(buffer.start);
  }
  if (test.ownBuffers.empty()) dispatch.output.assign(test.traceWords(), test.filler);
  return dispatch;
}

// If so, a driver that gets the right result was only lucky. A race counts, as does a result that
// changes with the size of a subgroup.
bool reliesOnTheUndefined(const Test& test) {
  using Choices = std::tuple<std::uint64_t, bool, std::uint32_t>;
  Dispatch dispatch = dispatchOf(test);
  const Choices usual{dispatch.undefined, dispatch.backwards, dispatch.subgroupSize};
  std::optional<Words> first;
  for (const Choices& choices : {usual, {0, true, 16}, {1, false, 8}, {~0UL, true, 4}}) {
    std::tie(dispatch.undefined, dispatch.backwards, dispatch.subgroupSize) = choices;
    const Interpretation result = interpret(test.module, dispatch);
    const auto* trace = std::get_if<Words>(&result);
    if (trace == nullptr || *trace != first.value_or(*trace)) return true;
    first = *trace;
  }
  return false;
}

// A driver's crash says nothing of what the module means.
const Fault* firstObjection(const std::vector<Verdict>& opinions) {
  for (const Verdict& opinion : opinions) {
    const Fault* fault = opinion.fault();
    if (fault != nullptr &&
        (fault->kind == FaultKind::WrongResult || fault->kind == FaultKind::Hang))
      return fault;
  }
  return nullptr;
}

Fault withRemark(Fault fault, std::string_view remark) {
  fault.message += fmt::format("\n{}", remark);
  return fault;
}

}  // namespace

Interpretation resultOf(const Test& test) { return interpret(test.module, dispatchOf(test)); }

Audit auditOf(const Test& test) {
  Audit found = audit(test.module, dispatchOf(test));
  if (std::holds_alternative<Words>(found.result) && reliesOnTheUndefined(test))
    found.result =
        Misbehaviour{"its result depends on the order of invocations, or on the size of subgroups"};
  return found;
}

Verdict verdictOfInterpreter(const Test& test) {
  Interpretation result = resultOf(test);
  if (const auto* misbehaviour = std::get_if<Misbehaviour>(&result))
    return wrongResult(misbehaviour->how);
  if (const auto* instruction = std::get_if<Unsupported>(&result))
    return Inconclusive{fmt::format("the interpreter lacks opcode {}", instruction->op)};
  return verdictOnTrace(test, std::get<Words>(std::move(result)));
}

std::optional<OwnError> checkOwnTest(const Test& test) {
  const Verdict verdict = verdictOfInterpreter(test);
  if (verdict.fault() == nullptr) return std::nullopt;
  return OwnError{"the module does not give its own expected result", verdict.fault()->message};
}

Verdict verdictOnOutput(const Test& original, Words output, bool confirming,
                        const AskDrivers& askDrivers) {
  if (original.invocations == 0) return verdictOn({Outcome::Status::OnlyCompiled});
  Test changed = original;
  changed.module = std::move(output);
  Verdict ours = verdictOfInterpreter(changed);
  if (ours.passed() || (ours.fault() != nullptr && !confirming)) return ours;
  if (ours.fault() != nullptr && reliesOnTheUndefined(changed))
    return withRemark(*ours.fault(),
                      "The output's behaviour is undefined, so a driver may hide it.");

  const std::vector<Verdict> opinions = askDrivers(changed);
  for (const Verdict& opinion : opinions) {
    if (opinion.wasSkippedAs(Skip::Cause::Interrupted)) return opinion;
  }
  const Fault* const objection = firstObjection(opinions);
  const bool runsRightly = std::ranges::any_of(
      opinions, [](const Verdict& opinion) { return opinion.rulesOut(FaultKind::WrongResult); });
  if (ours.fault() != nullptr) {
    if (objection != nullptr) return ours;
    if (runsRightly) {
      return OwnError{"the interpreter and a driver disagree on the output", ours.fault()->message};
    }
    return withRemark(*ours.fault(),
                      "This is by cfgsmith's interpreter; no driver could second it.");
  }
  const std::string lack = ours.as<Inconclusive>()->reason;
  if (runsRightly) return Pass();
  if (objection != nullptr) {
    return withRemark(wrongResult(objection->message, objection->trace),
                      fmt::format("This is on a driver that runs the original rightly; {}.", lack));
  }
  if (opinions.empty())
    return OwnError{lack + ", and there is no software driver to run the output"};
  return Inconclusive{lack + ", and no driver could judge the output"};
}

}  // namespace cfgsmith
