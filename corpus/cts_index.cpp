#include "corpus/cts_index.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "support/hash.hpp"

namespace cfgsmith {
namespace {

std::string sealedLine(const std::string& before, const std::string& after) {
  return fmt::format("{} [{:04x}]{}", before, hashOf(before + after) & 0xffff, after);
}

}  // namespace

std::string indexLine(const std::string& test, std::string description,
                      const std::vector<std::string>& requirements) {
  // The CTS reads a field into 256 bytes, up to the next quotation mark. The seal takes 7.
  constexpr std::size_t kLongest = 255 - 7;
  std::ranges::replace_if(
      description,
      [](char letter) { return !absl::ascii_isprint(letter) || letter == '"' || letter == '\\'; },
      '_');
  if (description.size() > kLongest)
    description.replace(description.rfind(' ', kLongest - 4), std::string::npos, " ...");
  std::string after = "\"";
  for (const std::string& requirement : requirements) after += fmt::format(",\"{}\"", requirement);
  return sealedLine(fmt::format(R"({{"{0}.amber","{0}","{1})", test, description), after + "},") +
         "\n";
}

std::map<std::string, std::string> exportedLinesOf(std::string_view index) {
  static const RE2 kLine(R"re((\{"([\w-]+)\.amber","[^"]*","[^"]*) \[[0-9a-f]{4}\](".*))re");
  if (!index.ends_with('\n')) return {};
  std::map<std::string, std::string> lines;
  for (const auto piece : absl::StrSplit(std::string(index.substr(0, index.size() - 1)), '\n')) {
    const std::string line(piece);
    std::string before;
    std::string test;
    std::string after;
    if (!RE2::FullMatch(line, kLine, &before, &test, &after) || sealedLine(before, after) != line)
      return {};
    if (!lines.empty() && test <= lines.rbegin()->first) return {};
    lines[test] = line + "\n";
  }
  return lines;
}

}  // namespace cfgsmith
