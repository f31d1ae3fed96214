#include "harness/targets/signature.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <csignal>
#include <cstring>
#include <ranges>

#include "harness/targets/stack.hpp"

namespace cfgsmith {
namespace {

using Lines = std::span<const std::string>;

constexpr std::size_t kLongestLine = 400;
constexpr auto kBytes = RE2::Latin1;

const RE2 kComplaint(R"((?i)error|exception|panicked)", kBytes);
const RE2 kAssertion(R"((?i)assert|what\(\):|llvm error|compiler error|fatal|panicked|unreachable)",
                     kBytes);
const RE2 kSanitizerReport(
    R"((?:ERROR|WARNING|SUMMARY): (\w+Sanitizer:(?: [A-Za-z-]+)?)|(\S+:\d+:\d+: runtime error: .*))",
    kBytes);
const RE2 kNumberedFrame(R"(^\s*#\d+ )", kBytes);

// Where the pattern first matches, or npos.
std::size_t placeOf(const RE2& pattern, std::string_view text) {
  re2::StringPiece found;
  return pattern.Match(text, 0, text.size(), RE2::UNANCHORED, &found, 1)
             ? static_cast<std::size_t>(found.data() - text.data())
             : std::string_view::npos;
}

// Log lines and warnings come and go with the test, whatever the failure is.
bool isChatter(const std::string& line) {
  static const RE2 kChatter(
      R"(^\[(\S+ +)?(WARN|INFO|DEBUG|TRACE)[ \]]|^\[(\S+ +)?ERROR +naga|^(?i:warning|info|note): |^\[\.\.\.\]$)",
      kBytes);
  return RE2::PartialMatch(line, kChatter) && !RE2::PartialMatch(line, kSanitizerReport);
}

std::vector<std::string> linesOf(std::string_view output) {
  std::vector<std::string> lines =
      absl::StrSplit(std::string(output), '\n', absl::SkipWhitespace());
  if (!std::ranges::all_of(lines, isChatter)) std::erase_if(lines, isChatter);
  for (std::string& line : lines) {
    if (line.size() <= kLongestLine || namedFrameIn(line)) continue;
    // As after a row of progress marks.
    const std::size_t word = std::min(placeOf(kComplaint, line), placeOf(kAssertion, line));
    line = line.substr(word > kLongestLine && word < line.size() ? word : 0, kLongestLine);
  }
  return lines;
}

// From the first line that matches; empty if none does. A function's name is no message.
Lines fromLineWith(Lines lines, const RE2& pattern) {
  const auto matches = [&](const std::string& line) {
    return RE2::PartialMatch(line, pattern) && !RE2::PartialMatch(line, kNumberedFrame);
  };
  return {std::ranges::find_if(lines, matches), lines.end()};
}

std::string generalised(std::string line) {
  static const RE2 kPrefix(R"(^\s*(error|ERROR): (line )?(\S*\d+: )?)", kBytes);
  static const RE2 kFolder(R"((^|[\s(])\S*/)", kBytes);
  static const RE2 kParticular(
      R"('?\d+\[%\w*\]'?|'_\w*\d\w*'|%\w+|\b0x[0-9a-f]+\b|\b[bf]?\d+\b|\bf\d+_\b)", kBytes);
  RE2::Replace(&line, kPrefix, "");
  RE2::GlobalReplace(&line, kFolder, "\\1");
  RE2::GlobalReplace(&line, kParticular, "#");
  return std::string(absl::StripAsciiWhitespace(line));
}

bool isRuntime(const std::string& fileOrFunction) {
  static const RE2 kRuntime(
      R"(^(libc\.|libstdc\+\+|libgcc|lib\w+san\.|__|std::|operator |cfgsmith::|(raise|abort|malloc|free)$))",
      kBytes);
  return RE2::PartialMatch(fileOrFunction, kRuntime);
}

std::string firstTwo(const std::vector<std::string>& frames) {
  return fmt::format("{}", fmt::join(frames | std::views::take(2), " < "));
}

// Those that cfgsmith rewrote. Only stripped code goes by its offset, which any rebuild moves.
std::string topNamedFrames(Lines lines) {
  std::vector<std::string> frames;
  for (const std::string& line : lines) {
    const std::optional<NamedFrame> frame = namedFrameIn(line);
    if (frame && !isRuntime(frame->file) && !isRuntime(frame->function))
      frames.push_back(frame->function.empty() ? frame->file + frame->offset : frame->function);
  }
  return firstTwo(frames);
}

// Any others, by a pattern that captures two parts of each.
std::string topFrames(Lines lines, const RE2& pattern) {
  std::vector<std::string> frames;
  for (const std::string& line : lines) {
    std::string name;
    std::string offset;
    if (RE2::PartialMatch(line, pattern, &name, &offset) && !isRuntime(name) && !namedFrameIn(line))
      frames.push_back(name + offset);
  }
  return firstTwo(frames);
}

// The first two frames outside the runtime libraries.
std::string topOfStack(Lines lines) {
  // `#1 0x55... in function` or, with no symbols, `#1 0x55... (/path/program+0x12)`, as sanitizers
  // and debuggers print them, and glibc's `/path/library.so(symbol+0x12)[0x7f...]`.
  static const RE2 kRaw(R"(([^/]+)\((.*)\) ?\[0x[0-9a-f]+\]$)", kBytes);
  static const RE2 kNamed(R"(^\s*#\d+ +(?:0x[0-9a-f]+ +)?(?:in )?([A-Za-z_~][^\s(]*)())", kBytes);
  static const RE2 kBare(R"(^\s*#\d+ +0x[0-9a-f]+ +\((?:.*/)?([^/]+)(\+0x[0-9a-f]+)\))", kBytes);
  if (std::string frames = topNamedFrames(lines); !frames.empty()) return frames;
  for (const RE2* pattern : {&kRaw, &kNamed, &kBare}) {
    if (std::string frames = topFrames(lines, *pattern); !frames.empty()) return frames;
  }
  return {};
}

// A line that ends in a colon only leads up to the cause.
std::string failedAssertion(Lines lines) {
  static const RE2 kError("(?i)error:", kBytes);
  lines = fromLineWith(lines, kAssertion);
  if (lines.empty()) return {};
  std::string lead = generalised(lines[0]);
  if (!lead.ends_with(':') || lines.size() == 1) return lead;
  const Lines error = fromLineWith(lines.subspan(1), kError);
  return lead + " " + generalised(error.empty() ? lines[1] : error[0]);
}

std::string sanitizerReport(Lines lines) {
  lines = fromLineWith(lines, kSanitizerReport);
  std::string kind;
  std::string undefinedBehaviour;
  if (lines.empty() || !RE2::PartialMatch(lines[0], kSanitizerReport, &kind, &undefinedBehaviour))
    return {};
  if (kind.empty()) return generalised(undefinedBehaviour);
  const std::string frames = topOfStack(lines);
  return frames.empty() ? kind : kind + " in " + frames;
}

std::string crashSignature(const std::string& cause, std::string_view output) {
  const std::vector<std::string> lines = linesOf(output);
  std::string detail = sanitizerReport(lines);
  if (detail.empty()) detail = failedAssertion(lines);
  if (detail.empty()) detail = topOfStack(lines);
  return detail.empty() ? "" : cause + ": " + detail;
}

}  // namespace

std::string messageSignature(std::string_view output) {
  static const RE2 kLabelled(R"((?i)error:|exception:|panicked)", kBytes);
  static const RE2 kIntroducesCauses("is invalid: *$", kBytes);
  const std::vector<std::string> all = linesOf(output);
  Lines lines = all;
  for (const RE2* pattern : {&kIntroducesCauses, &kComplaint, &kLabelled}) {
    if (const Lines found = fromLineWith(all, *pattern); !found.empty()) lines = found;
  }
  // Rust programs list a chain of causes, each after a tab, and the last tells most.
  while (lines.size() > 1 && lines[1].starts_with('\t')) lines = lines.subspan(1);
  // Where naga quotes source, the causes come after that, each as a note.
  if (!lines.empty() && lines[0].ends_with(" is invalid")) {
    static const RE2 kNote("^ += (.*)", kBytes);
    for (const std::string& line : lines | std::views::reverse) {
      if (std::string cause; RE2::FullMatch(line, kNote, &cause)) return generalised(cause);
    }
  }
  return lines.empty() ? "" : generalised(lines[0]);
}

bool isGeneric(const std::string& signature) {
  static const RE2 kGeneric(R"((?i)unknown.?error|error.?unknown|VK_ERROR_|\bvk\w+ fail|)"
                            R"(^\W*(\w+ ){0,2}(error|failed|failure)\W*$)",
                            kBytes);
  return RE2::PartialMatch(signature, kGeneric);
}

std::string excerptOf(std::string_view output) {
  constexpr std::size_t kLongest = 4000;
  constexpr std::size_t kLead = 300;
  static const RE2 kLabelled(R"((?i)error:|exception:|0x[0-9a-f]+\]\n)", kBytes);
  if (output.size() <= kLongest) return std::string(output);
  std::size_t place = output.size() - kLongest + kLead;
  for (const RE2* pattern : {&kComplaint, &kLabelled, &kAssertion, &kSanitizerReport}) {
    if (const std::size_t found = placeOf(*pattern, output); found < output.size()) place = found;
  }
  if (place <= kLead) return std::string(output.substr(0, kLongest));
  const std::size_t line = std::max(output.rfind('\n', place) + 1, place - kLead);
  return fmt::format("{}\n[...]\n{}", output.substr(0, std::min(output.find('\n'), kLead)),
                     output.substr(line, kLongest));
}

bool hasSanitizerReport(std::string_view output) {
  return RE2::PartialMatch(output, kSanitizerReport);
}

Outcome crashOutcome(const std::string& cause, std::string_view output) {
  const std::string named = withNamedFrames(output, FilesAre::Elsewhere);
  return {Outcome::Status::Crashed, fmt::format("{}\n{}", cause, named),
          crashSignature(cause, named)};
}

Outcome crashOutcome(int signal, std::string_view output) {
  Outcome outcome = crashOutcome(signal == 0 ? "It exited" : strsignal(signal),
                                 withNamedFrames(output, FilesAre::Here));
  if (signal == SIGKILL || signal == SIGTERM || signal == SIGINT)
    outcome.status = Outcome::Status::Killed;
  return outcome;
}

std::string signatureByOffsets(const Fault& fault) {
  const std::string cause = fault.signature.substr(0, fault.signature.find(": "));
  if (fault.kind != FaultKind::Crash ||
      crashOutcome(cause, fault.message).signature != fault.signature)
    return fault.signature;
  const std::string byOffsets = crashSignature(cause, withUnnamedFrames(fault.message));
  return byOffsets.empty() ? fault.signature : byOffsets;
}

// A rebuild moves every address, and a stripped driver's stack has nothing else.
bool failsTheSameWay(const Fault& before, const Fault& now) {
  static const RE2 kAddress(R"([^\s<]*\+0x[0-9a-f]+( < \S*\+0x[0-9a-f]+)?)", kBytes);
  const auto match = [](std::string one, std::string other) {
    RE2::Replace(&one, kAddress, "@");
    RE2::Replace(&other, kAddress, "@");
    return one == other;
  };
  return before.kind == now.kind && (match(before.signature, now.signature) ||
                                     match(before.signature, signatureByOffsets(now)) ||
                                     match(signatureByOffsets(before), now.signature));
}

}  // namespace cfgsmith
