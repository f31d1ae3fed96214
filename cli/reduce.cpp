#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <unistd.h>

#include "cli/interrupt.hpp"
#include "cli/limit_options.hpp"
#include "cli/output.hpp"
#include "cli/subcommands.hpp"
#include "harness/filing/intake.hpp"
#include "harness/filing/whole_reduction.hpp"
#include "harness/oracle/health_check.hpp"
#include "harness/report/readme.hpp"
#include "spirv/graphs.hpp"
#include "support/spelling.hpp"

namespace cfgsmith::cli {
namespace {

std::string sizeInWords(const Words& module) {
  std::size_t blocks = 0;
  for (const FunctionGraph& function : graphsOf(module)) blocks += function.graph.size();
  return fmt::format("{} instructions in {}", instructionsOf(module).size(),
                     countOf(blocks, "block"));
}

// The folder that --out names. It may be new, empty, or a finding that nobody has touched.
class Destination {
 public:
  Destination(const std::string& name, const std::string& input) : name_(name) {
    if (name.empty()) throw InputError("--out must name a folder");
    path_ = weakly_canonical(std::filesystem::absolute(name));
    if (!path_.has_filename()) path_ = path_.parent_path();
    const std::filesystem::path source = std::filesystem::weakly_canonical(input);
    if (source == path_ || source.parent_path() == path_)
      throw InputError("{}: it holds the input; name another folder with --out", name);
    requireUsable();
  }

  void write(const Finding& finding) const {
    requireUsable();
    finding.save(path_, readmeOf(finding, name_));
    if (!isUntouched(path_)) throw InputError("{}: something else has written to it", name_);
  }

 private:
  void requireUsable() const {
    if (exists(symlink_status(path_)) &&
        !(is_directory(path_) && (is_empty(path_) || isUntouched(path_)))) {
      throw InputError(
          "{}: it is neither an empty folder nor a finding as cfgsmith left it; name another with "
          "--out",
          name_);
    }
    std::filesystem::path above = path_.parent_path();
    while (!exists(above)) above = above.parent_path();
    for (const std::filesystem::path& folder : {above, exists(path_) ? path_ : above}) {
      if (access((folder / ".").c_str(), W_OK) != 0)
        throw InputError("{}: cannot write in {}: {}", name_, folder.string(),
                         std::strerror(errno));
    }
  }

  std::string name_;
  std::filesystem::path path_;
};

class Reduce : public Subcommand {
  void declare(Options& options) override {
    options.text("input", input_, "A finding's folder, an Amber script, SPIR-V, GLSL or HLSL")
        .required()
        .texts("--target", names_,
               "What it fails on (default: a finding's own, unless that is a shell command). Any "
               "further ones are tried on the result")
        .text("--out", out_, "The folder to write the finding to")
        .required()
        .texts("--passes", flags_,
               "For spirv-opt, such as --passes=--ccp,--merge-blocks (default: the input's own, or "
               "else -O, -Os and then each pass)")
        .duration("--time", time_, "Stop after this long, and write the smallest so far");
    limits_.declare(options);
  }

  Exit run() override {
    const Deadline deadline = deadlineWith({});
    // The smallest test so far counts only once it has failed again, and it may be a hang.
    const Deadline lastRun = deadlineWith(2 * kFullPatience * limits_.time());
    const std::vector<std::string> passes = stepsNamed(
        absl::StrSplit(absl::StrJoin(flags_, ","), absl::ByAnyChar(", "), absl::SkipEmpty()));
    readInput();
    const Destination destination(out_, input_);
    stopOnInterrupt();
    const std::vector<TargetInfo> targets = openTargets(names_, limits_.workerSetup(), deadline);
    const TargetInfo& target = targets.front();
    Oracle oracle(limits_.workerSetup(), targets, limits_.time());
    oracle.stop = deadline;
    checkHealth(oracle, target);
    if (deadline.passed()) return explain({NoFailure::Cause::OutOfTime}, target);
    if (target.health->isRetired())
      return explain({NoFailure::Cause::NotTested, target.health->reason()}, target);
    if (!passes.empty() && !target.description.capabilities.takesPasses)
      throw InputError("--passes is for spirv-opt, and {} takes none", target.name);

    const Intake failure = stored_ ? failureOf(oracle, target, *stored_, passes)
                                   : failureOf(oracle, target, user_, passes);
    if (!failure) return explain(failure.error(), target);
    say("{}: {} on {}", input_, nameOf(failure->fault.kind), target.name);
    oracle.stop = lastRun;
    say("Before: {}", sizeInWords(moduleBefore(*failure)));
    const Finding finding =
        reduceWhole(oracle, target, targets, *failure, originOf(*failure), deadline);
    destination.write(finding);
    say("After:  {}{}", sizeInWords(finding.job.test.module),
        finding.finished ? "" : ", when the time ran out");
    say("  {}", firstLine(finding.fault.message));
    say("To replay: {}", commandToReplay(out_, finding.target));
    return finding.finished ? Exit::Success : Exit::OutOfTime;
  }

  [[nodiscard]] Deadline deadlineWith(Seconds grace) const {
    return (time_ ? Deadline(*time_ + grace) : Deadline()).orWhen(stopRequest, grace);
  }

  void readInput() {
    if (std::filesystem::is_directory(input_)) {
      if (!isFindingFolder(input_)) throw InputError("{}: it has no finding.json", input_);
      stored_ = Finding::load(input_);
    } else {
      user_ = readUserInput(readFile(input_), input_);
    }
    if (!names_.empty()) return;
    if (!stored_) throw InputError("name what {} fails on with --target", input_);
    if (isShellCommand(stored_->target)) {
      throw InputError("{}: its target is a shell command. If you trust it, add --target {}",
                       input_, shellQuoted(stored_->target));
    }
    names_ = {stored_->target};
  }

  // A validator's failure may already have become a skeleton's.
  [[nodiscard]] const Words& moduleBefore(const Finding& failure) const {
    if (stored_) return stored_->job.test.module;
    return user_.modules.size() == 1 ? user_.modules[0].words : failure.job.test.module;
  }

  [[nodiscard]] const Finding* originOf(const Finding& failure) const {
    if (failure.isGenerated) return &failure;
    const bool hasRecipe = stored_ && stored_->isGenerated && !stored_->skeletal;
    return hasRecipe && !failure.skeletal ? &*stored_ : nullptr;
  }

  [[nodiscard]] Exit explain(const NoFailure& reason, const TargetInfo& target) const {
    using enum NoFailure::Cause;
    if (reason.cause == InputAtFault)
      throw InputError("{}\nSo a wrong result is no fault of {}.", reason.detail, target.name);
    say("{}: {} on {} ({}), so nothing was written{}{}", input_,
        reason.cause == Passes      ? "it does not fail"
        : reason.cause == OutOfTime ? "the time ran out before it failed"
                                    : "it could not be tested",
        target.name, target.description.version, reason.detail.empty() ? "" : "\n  ",
        reason.detail);
    return reason.cause == Passes      ? Exit::Negative
           : reason.cause == OutOfTime ? Exit::OutOfTime
                                       : Exit::NotTested;
  }

  std::string input_;
  std::string out_;
  std::vector<std::string> names_;
  std::vector<std::string> flags_;
  std::optional<Seconds> time_;
  LimitOptions limits_;
  std::optional<Finding> stored_;
  UserInput user_;
};

}  // namespace

SubcommandEntry reduceCommand() {
  return {"reduce", "Shrink a finding, or a test or module of your own, that fails on a target",
          "bug.amber --target vulkan --out bug", std::make_unique<Reduce>()};
}

}  // namespace cfgsmith::cli
