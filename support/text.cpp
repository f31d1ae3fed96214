#include "support/text.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace cfgsmith {

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(
      result, [](char c) { return absl::ascii_iscntrl(c) && c != '\n' && c != '\t'; }, ' ');
  if (std::ranges::all_of(result, absl::ascii_isascii)) return result;
  using nlohmann::json;
  result = json::parse(json(result).dump(-1, ' ', false, json::error_handler_t::replace));
  // XML allows neither U+FFFE nor U+FFFF.
  return absl::StrReplaceAll(result, {{"\xEF\xBF\xBE", "\uFFFD"}, {"\xEF\xBF\xBF", "\uFFFD"}});
}

std::string firstLine(std::string_view text) {
  return std::string(text.substr(0, text.find('\n')));
}

std::vector<std::string> commaSeparated(const std::vector<std::string>& lists) {
  std::vector<std::string> items;
  for (const std::string& list : lists) {
    for (const auto item : absl::StrSplit(list, ',', absl::SkipWhitespace())) {
      items.emplace_back(absl::StripAsciiWhitespace(item));
    }
  }
  return items;
}

std::string shellQuoted(std::string_view word) {
  const auto isPlain = [](char c) {
    return absl::ascii_isalnum(c) || std::string_view("_-./:=,+").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, isPlain)) return std::string(word);
  return "'" + absl::StrReplaceAll(std::string(word), {{"'", "'\\''"}}) + "'";
}

}  // namespace cfgsmith
