#include "spirv/assembly_tokens.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace cfgsmith {
namespace {

bool separatesTokens(char letter) {
  // The punctuation is that of `OpUnknown(opcode, words)`.
  return absl::ascii_isspace(letter) || letter == '(' || letter == ',' || letter == ')';
}

// Past the end of the text if the string is never closed.
std::size_t stringLength(std::string_view text) {
  std::size_t length = 1;
  while (length < text.size() && text[length] != '"') length += text[length] == '\\' ? 2 : 1;
  return length + 1;
}

AssemblyToken::Type typeOfToken(std::string_view text) {
  using enum AssemblyToken::Type;
  const auto holdsOnly = [&](std::size_t start, std::string_view signs) {
    return start < text.size() && std::ranges::all_of(
                                      text.substr(start),
                                      [&](char letter) {
                                        return absl::ascii_isalnum(letter) ||
                                               signs.find(letter) != std::string_view::npos;
                                      });
  };
  if (text == "=") return Equals;
  if (text[0] == '%') return holdsOnly(1, "_-.") ? Id : Stray;
  const std::size_t digit = std::min(text.find_first_not_of("!+-."), text.size() - 1);
  if (absl::ascii_isdigit(text[digit])) return holdsOnly(digit, "+-.") ? Number : Stray;
  if (!holdsOnly(0, "_|")) return Stray;
  return text.size() > 2 && text.starts_with("Op") && absl::ascii_isupper(text[2]) ? Opcode : Word;
}

// `!0x100fd` may be an operand too, but hardly at the start of a line. An instruction's first word
// has its length in the upper half.
bool isFirstWord(std::string_view number) {
  return number[0] == '!' &&
         std::strtoull(std::string(number.substr(1)).c_str(), nullptr, 0) > 0xffff;
}

}  // namespace

std::string AssemblyToken::unquoted() const {
  std::string letters;
  for (std::size_t at = 1; at + 1 < text.size(); ++at)
    letters += text[at] == '\\' ? text[++at] : text[at];
  return letters;
}

AssemblyTokens::AssemblyTokens(std::string_view text, std::size_t firstLine)
    : rest_(text), line_(firstLine), first_(scan()), second_(scan()) {}

AssemblyToken AssemblyTokens::take() {
  return std::exchange(first_, std::exchange(second_, scan()));
}

bool AssemblyTokens::atResult() const {
  return first_.type == AssemblyToken::Type::Id && second_.type == AssemblyToken::Type::Equals;
}

bool AssemblyTokens::atInstruction() const {
  return first_.type == AssemblyToken::Type::Opcode || atResult();
}

void AssemblyTokens::pass(std::size_t length) {
  for (const char letter : rest_.substr(0, length)) {
    line_ += letter == '\n' ? 1 : 0;
    column_ = letter == '\n' ? 1 : column_ + 1;
  }
  rest_.remove_prefix(std::min(length, rest_.size()));
}

AssemblyToken AssemblyTokens::scan() {
  using enum AssemblyToken::Type;
  const std::size_t earlierLine = line_;
  while (!rest_.empty() && (rest_[0] == ';' || separatesTokens(rest_[0])))
    pass(rest_[0] == ';' ? rest_.find('\n') : 1);
  AssemblyToken token{End, {}, line_, column_};
  if (rest_.empty()) return token;
  if (rest_[0] == '"') {
    const std::size_t length = stringLength(rest_);
    token.type = length <= rest_.size() ? String : Stray;
    token.text = rest_.substr(0, length);
  } else {
    token.text = {rest_.begin(), std::ranges::find_if(rest_, [](char letter) {
                    return letter == ';' || separatesTokens(letter);
                  })};
    token.type = typeOfToken(token.text);
    if (token.type == Number && line_ > earlierLine && isFirstWord(token.text)) token.type = Opcode;
  }
  pass(token.text.size());
  return token;
}

}  // namespace cfgsmith
