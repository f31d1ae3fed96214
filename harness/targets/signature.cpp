#include "harness/targets/signature.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <cstring>
#include <regex>

namespace cfgsmith {
namespace {

constexpr std::size_t kLongestLine = 400;

std::vector<std::string> linesOf(std::string_view output) {
  std::vector<std::string> lines =
      absl::StrSplit(std::string(output), '\n', absl::SkipWhitespace());
  for (std::string& line : lines) line.resize(std::min(line.size(), kLongestLine));
  return lines;
}

using Lines = std::span<const std::string>;

// From the first line that has one of the words; empty if none has.
Lines fromLineWith(Lines lines, std::initializer_list<std::string_view> words) {
  const auto hasWord = [&](const std::string& line) {
    const std::string lower = absl::AsciiStrToLower(line);
    return std::ranges::any_of(
        words, [&](std::string_view word) { return lower.find(word) != std::string::npos; });
  };
  return {std::ranges::find_if(lines, hasWord), lines.end()};
}

std::string generalised(std::string line) {
  static const std::regex kPrefix(R"(^\s*(error|ERROR): (line )?(\S*\d+: )?)");
  static const std::regex kFolder(R"((^|[\s(])\S*/)");
  static const std::regex kParticular(
      R"('?\d+\[%\w*\]'?|'_\w*\d\w*'|%\w+|\b0x[0-9a-f]+\b|\b[bf]?\d+\b)");
  line = std::regex_replace(std::regex_replace(line, kPrefix, ""), kFolder, "$1");
  return std::string(absl::StripAsciiWhitespace(std::regex_replace(line, kParticular, "#")));
}

// backtrace_symbols_fd prints `/path/library.so(symbol+0x12)[0x7f...]`, or with a space before `[`.
std::string topFrames(const std::vector<std::string>& lines) {
  static const std::regex kFrame(R"(([^/]+)\((.*)\) ?\[0x[0-9a-f]+\]$)");
  std::vector<std::string> frames;
  for (const std::string& line : lines) {
    std::smatch frame;
    if (frames.size() == 2 || !std::regex_search(line, frame, kFrame)) continue;
    const std::string library = frame[1];
    const bool generic = library.starts_with("libc.") || library.starts_with("libstdc++") ||
                         library.starts_with("libgcc");
    if (!generic) frames.push_back(library + frame[2].str());
  }
  return fmt::format("{}", fmt::join(frames, " < "));
}

// A line that ends in a colon only leads up to the cause.
std::string failedAssertion(Lines lines) {
  lines = fromLineWith(lines, {"assert", "what():", "llvm error", "compiler error", "fatal",
                               "panicked", "unreachable"});
  if (lines.empty()) return {};
  std::string lead = generalised(lines[0]);
  if (!lead.ends_with(':') || lines.size() == 1) return lead;
  const Lines error = fromLineWith(lines.subspan(1), {"error:"});
  return lead + " " + generalised(error.empty() ? lines[1] : error[0]);
}

}  // namespace

std::string messageSignature(std::string_view output) {
  const std::vector<std::string> all = linesOf(output);
  Lines lines = fromLineWith(all, {"error", "exception", "panicked"});
  if (lines.empty()) lines = all;
  // Rust programs list a chain of causes, each after a tab, and the last tells most.
  while (lines.size() > 1 && lines[1].starts_with('\t')) lines = lines.subspan(1);
  return lines.empty() ? "" : generalised(lines[0]);
}

Outcome crashOutcome(int signal, std::string_view output) {
  const std::vector<std::string> lines = linesOf(output);
  std::string detail = failedAssertion(lines);
  if (detail.empty()) detail = topFrames(lines);
  const std::string name = signal == 0 ? "It exited" : strsignal(signal);
  return {Outcome::Status::Crashed, fmt::format("{}\n{}", name, output),
          detail.empty() ? "" : name + ": " + detail};
}

}  // namespace cfgsmith
