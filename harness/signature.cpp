#include "harness/signature.hpp"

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

std::string firstLineWith(const std::vector<std::string>& lines,
                          std::initializer_list<std::string_view> words) {
  for (const std::string& line : lines) {
    const std::string lower = absl::AsciiStrToLower(line);
    if (std::ranges::any_of(
            words, [&](std::string_view word) { return lower.find(word) != std::string::npos; }))
      return line;
  }
  return {};
}

std::string generalised(std::string line) {
  static const std::regex kPrefix(R"(^\s*(error|ERROR): (line )?(\S*\d+: )?)");
  static const std::regex kFolder(R"((^|[\s(])\S*/)");
  static const std::regex kParticular(
      R"('?\d+\[%\w*\]'?|'_\w*\d\w*'|%\w+|\b0x[0-9a-f]+\b|\b[bf]?\d+\b)");
  line = std::regex_replace(std::regex_replace(line, kPrefix, ""), kFolder, "$1");
  return std::string(absl::StripAsciiWhitespace(std::regex_replace(line, kParticular, "#")));
}

// backtrace_symbols_fd prints `/path/library.so(symbol+0x12)[0x7f...]`.
std::string topFrames(const std::vector<std::string>& lines) {
  static const std::regex kFrame(R"(([^/]+)\((.*)\)\[0x[0-9a-f]+\]$)");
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

}  // namespace

std::string messageSignature(std::string_view output) {
  const std::vector<std::string> lines = linesOf(output);
  const std::string line = firstLineWith(lines, {"error", "exception", "panicked"});
  return generalised(line.empty() && !lines.empty() ? lines.front() : line);
}

Outcome crashOutcome(int signal, std::string_view output) {
  const std::vector<std::string> lines = linesOf(output);
  const std::string assertion =
      firstLineWith(lines, {"assert", "what():", "llvm error", "fatal", "panicked", "unreachable"});
  const std::string detail = assertion.empty() ? topFrames(lines) : generalised(assertion);
  const std::string name = signal == 0 ? "It exited" : strsignal(signal);
  return {Outcome::Status::Crashed, fmt::format("{}\n{}", name, output),
          detail.empty() ? "" : name + ": " + detail};
}

}  // namespace cfgsmith
