#include "harness/filing/guilty_pass.hpp"

#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include "harness/oracle/output_verdict.hpp"
#include "harness/targets/target.hpp"
#include "spirv/validation.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

// A pass that has begun, and the assembly that it was given.
struct BegunPass {
  std::string name;
  std::string assembly;
};

std::vector<BegunPass> passesBegunIn(const std::string& log) {
  const std::vector<std::string> parts = absl::StrSplit(log, std::string(kBeforePass));
  std::vector<BegunPass> passes;
  for (const std::string& part : std::span(parts).subspan(1)) {
    std::string name = firstLine(part);
    std::string assembly = part.substr(0, part.find("\n\n")).substr(name.size());
    passes.push_back({printable(name), std::move(assembly)});
  }
  return passes;
}

class PassSearch {
 public:
  PassSearch(const ScratchShell& shell, std::string program, const Job& job, FaultKind kind)
      : shell_(shell), program_(std::move(program)), job_(job), kind_(kind) {}

  std::optional<GuiltyPass> find() {
    const CommandLine line = withFlag(lineFor(ScratchShell::kModule, job_.passes), kPrintAll);
    ProcessEnd end = shell_.run(shellLine(line) + " >log 2>&1", limit_, "log");
    end.output = shell_.take("log").value_or("");
    const std::vector<BegunPass> passes = passesBegunIn(end.output);
    if (!showsFault(end) || passes.empty()) return std::nullopt;
    // It was stopped, or it failed, only once its passes were over.
    if (!end.succeeded() && end.output.contains("; IR after last pass")) return std::nullopt;
    const std::optional<std::size_t> place = end.succeeded() ? spoiler(passes) : passes.size() - 1;
    if (!place || shell_.isOutOfTime()) return std::nullopt;
    GuiltyPass guilty{passes[*place].name, flagFor(passes[*place].name, *place)};
    tryAlone(guilty, passes, *place);
    return guilty;
  }

 private:
  enum class State : std::uint8_t { Sound, Wrong, Invalid, Unknown };

  // A run with no passes also shows how fast the machine is just now.
  CommandLine lineFor(const std::string& input, const std::vector<std::string>& steps) {
    constexpr Seconds kShortestWait{0.25};
    constexpr double kMargin = 8;
    const Clock::time_point start = Clock::now();
    CommandLine line = optimiserLineFor(shell_, {program_, input, ScratchShell::kOutput}, steps);
    if (kind_ == FaultKind::Hang)
      limit_ = std::max(kShortestWait, kMargin * Seconds(Clock::now() - start));
    return line;
  }

  [[nodiscard]] State stateOf(const std::optional<Words>& module) const {
    try {
      if (!module || outputError(*module)) return State::Invalid;
    } catch (const InputError&) {
      return State::Invalid;
    }
    if (kind_ != FaultKind::WrongResult) return State::Sound;
    Test changed = job_.test;
    changed.module = *module;
    const Verdict verdict = verdictOfInterpreter(changed);
    if (verdict.passed()) return State::Sound;
    return verdict.fault() != nullptr ? State::Wrong : State::Unknown;
  }

  [[nodiscard]] std::optional<Words> moduleGivenTo(const BegunPass& pass) const {
    // The linked assembler may predate it, and the interpreter takes it for granted.
    static const RE2 kReconvergence(R"(OpExecutionMode \S+ MaximallyReconvergesKHR)", RE2::Latin1);
    std::string assembly = pass.assembly;
    RE2::Replace(&assembly, kReconvergence, "");
    try {
      return assemble(assembly, versionOf(job_.test.module));
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

  [[nodiscard]] bool showsFault(const ProcessEnd& end) const {
    const std::optional<Words> module = shell_.takeModule(ScratchShell::kOutput);
    switch (kind_) {
      case FaultKind::Hang: return end.timedOut && !shell_.isOutOfTime();
      case FaultKind::Crash: return crashed(end);
      case FaultKind::WrongResult: return end.succeeded() && stateOf(module) == State::Wrong;
      case FaultKind::InvalidOutput: return end.succeeded() && stateOf(module) == State::Invalid;
      default: return !crashed(end) && end.exitCode != 0;
    }
  }

  // Invalid output goes by its first mistake, as its signature does. A wrong result goes by the
  // last module that was sound, as a later pass may have mended an earlier one's mistake.
  [[nodiscard]] std::optional<std::size_t> spoiler(const std::vector<BegunPass>& passes) const {
    std::size_t lastSound = 0;
    State state = State::Sound;
    bool isSure = true;
    for (std::size_t place = 1; place < passes.size() && !shell_.isOutOfTime(); ++place) {
      if (passes[place].assembly != passes[place - 1].assembly)
        state = stateOf(moduleGivenTo(passes[place]));
      if (state == State::Invalid && kind_ == FaultKind::InvalidOutput) break;
      if (state == State::Sound) lastSound = place;
      if (place <= lastSound + 1) isSure = state != State::Unknown;
    }
    return isSure ? std::optional(lastSound) : std::nullopt;
  }

  // A flag may say more than the name, as `--loop-unroll-partial=2` does.
  [[nodiscard]] std::string flagFor(const std::string& name, std::size_t place) const {
    const std::vector<std::string> flags = flagsOf(job_.passes);
    const auto runsIt = [&](const std::string& flag) { return flag.starts_with("--" + name); };
    if (place < flags.size() && runsIt(flags[place])) return flags[place];
    const auto found = std::ranges::find_if(flags, runsIt);
    return found != flags.end() ? *found : "--" + name;
  }

  void tryAlone(GuiltyPass& guilty, const std::vector<BegunPass>& passes, std::size_t place) {
    const auto failsOn = [&](const std::string& input) {
      const std::string line = shellLine(lineFor(input, {guilty.flag}));
      return showsFault(shell_.run(line, limit_));
    };
    const bool getsTest = passes[place].assembly == passes[0].assembly;
    // merge-return documents that dead branches must be gone first.
    guilty.failsAloneOnTest =
        flagsOf(job_.passes) == std::vector{guilty.flag} ||
        ((getsTest || guilty.name != "merge-return") && failsOn(ScratchShell::kModule));
    if (guilty.failsAloneOnTest || reconvergenceModeIn(job_.test.module)) return;
    const std::optional<Words> given = moduleGivenTo(passes[place]);
    if (getsTest || !given || stateOf(given) != State::Sound) return;
    shell_.write("before.spv", asBytes(*given));
    if (failsOn("before.spv")) guilty.failsAloneOn = given;
  }

  const ScratchShell& shell_;
  std::string program_;
  const Job& job_;
  FaultKind kind_;
  Seconds limit_ = ScratchShell::kUsualLimit;
};

}  // namespace

CommandLine optimiserLineFor(const ScratchShell& shell, const ToolCall& call,
                             const std::vector<std::string>& steps) {
  const ProcessEnd end =
      shell.run(shellLine(optimiserLine({call.program, call.input, "unoptimised.spv"}, {})));
  const CommandLine line = optimiserLine(call, steps);
  return !end.succeeded() && mayBeValidatorBug(end.output) ? withFlag(line, kSkipValidation) : line;
}

std::optional<GuiltyPass> findGuiltyPass(const Oracle& oracle, const TargetInfo& optimiser,
                                         const Job& job, FaultKind kind, const Deadline& deadline) {
  const ScratchShell shell(oracle.setup(), job.test.module, deadline);
  return PassSearch(shell, programOfTarget(optimiser.name), job, kind).find();
}

}  // namespace cfgsmith
