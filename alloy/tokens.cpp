#include "alloy/tokens.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "support/files.hpp"

namespace cfgsmith::alloy {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kMaxTextBytes = std::size_t{4} << 20;
constexpr std::int64_t kMaxNumber = 250'000;

// Longer symbols come before their prefixes.
constexpr auto kSymbols = std::to_array<std::string_view>(
    {"<=>", ">>>", "=>", "=<", "<=", ">=", "&&", "||", "->", "<:", ":>", "++", "<<",
     ">>",  "!",   "=",  "<",  ">",  "&",  "|",  "+",  "-",  "#",  "~",  "*",  "^",
     ".",   ",",   ":",  "@",  "(",  ")",  "[",  "]",  "{",  "}",  ";"});

constexpr auto kKeywords = std::to_array<std::string_view>(
    {"abstract", "all",     "as",   "assert",  "but", "check", "disj", "else", "enum",   "exactly",
     "expect",   "extends", "fact", "for",     "fun", "in",    "let",  "lone", "module", "no",
     "one",      "open",    "pred", "private", "run", "seq",   "set",  "sig",  "some",   "sum"});

constexpr std::array kSynonyms{std::pair{"and"sv, "&&"sv},       std::pair{"or"sv, "||"sv},
                               std::pair{"not"sv, "!"sv},        std::pair{"iff"sv, "<=>"sv},
                               std::pair{"implies"sv, "=>"sv},   std::pair{"=<"sv, "<="sv},
                               std::pair{"disjoint"sv, "disj"sv}};

// The length of the white space or comment at the start of `rest`; npos if a comment never ends.
std::size_t blankLength(std::string_view rest) {
  if (absl::ascii_isspace(rest[0])) return 1;
  if (rest.starts_with("--") || rest.starts_with("//")) {
    return std::min(rest.find_first_of("\r\n"), rest.size());
  }
  if (!rest.starts_with("/*")) return 0;
  const std::size_t end = rest.find("*/", 2);
  return end == std::string_view::npos ? end : end + 2;
}

// A qualified name such as `seq/Int` is one word.
std::size_t wordLength(std::string_view rest) {
  const auto continues = [&](std::size_t at) {
    if (rest[at] == '/') return at + 1 < rest.size() && absl::ascii_isalpha(rest[at + 1]);
    return absl::ascii_isalnum(rest[at]) || "_'\"$"sv.find(rest[at]) != std::string_view::npos;
  };
  std::size_t length = 1;
  while (length < rest.size() && continues(length)) ++length;
  return length;
}

Token scan(std::string_view rest, const Place& place) {
  Token token{Token::Type::Symbol, {}, place.line, place.column};
  if (absl::ascii_isdigit(rest[0])) {
    token.type = Token::Type::Number;
    token.text = rest.substr(0, rest.find_first_not_of("0123456789"));
  } else if (absl::ascii_isalpha(rest[0]) || rest[0] == '_') {
    token.text = rest.substr(0, wordLength(rest));
    if (std::ranges::count(kKeywords, token.text) == 0) token.type = Token::Type::Name;
  } else if (rest[0] == '"') {
    unsupported(place, "a string literal");
  } else {
    const auto* symbol = std::ranges::find_if(
        kSymbols, [&](std::string_view candidate) { return rest.starts_with(candidate); });
    if (symbol == kSymbols.end()) {
      fail(place, "unexpected character '{}'", absl::CHexEscape(std::string(1, rest[0])));
    }
    token.text = *symbol;
  }
  return token;
}

}  // namespace

bool isTemporal(std::string_view word) {
  constexpr auto kTemporal = std::to_array<std::string_view>(
      {"var", "always", "eventually", "after", "before", "once", "historically", "until", "since",
       "releases", "triggered", "steps", ";"});
  return std::ranges::count(kTemporal, word) > 0;
}

Tokens::Tokens(std::string_view text, const std::string& source)
    : source_(std::make_shared<std::string>(source)) {
  Place here{source_};
  if (text.size() > kMaxTextBytes)
    fail(here, "larger than the limit of {} MB", kMaxTextBytes >> 20);
  for (std::string_view rest = withoutByteOrderMark(text); !rest.empty();) {
    std::size_t length = blankLength(rest);
    if (length == std::string_view::npos) fail(here, "this comment is never closed");
    if (length == 0) {
      Token& token = tokens_.emplace_back(scan(rest, here));
      length = token.text.size();
      for (const auto& [word, symbol] : kSynonyms) {
        if (token.text == word) token = {Token::Type::Symbol, symbol, token.line, token.column};
      }
    }
    for (; length > 0; --length, rest.remove_prefix(1)) {
      const bool endsLine = rest[0] == '\n' || (rest[0] == '\r' && !rest.starts_with("\r\n"));
      here.line += endsLine ? 1 : 0;
      here.column = endsLine ? 1 : here.column + 1;
    }
  }
  tokens_.push_back({Token::Type::End, {}, here.line, here.column});
}

bool Tokens::atAny(std::initializer_list<std::string_view> symbols, std::size_t ahead) const {
  return std::ranges::any_of(symbols, [&](std::string_view symbol) { return at(symbol, ahead); });
}

std::string Tokens::take() {
  std::string text(peek().text);
  ++next_;
  return text;
}

bool Tokens::accept(std::string_view symbol) {
  const bool found = at(symbol);
  if (found) ++next_;
  return found;
}

void Tokens::expect(std::string_view symbol) {
  if (!accept(symbol)) unexpected(fmt::format("'{}'", symbol));
}

std::string Tokens::name() {
  if (!at(Token::Type::Name)) unexpected("a name");
  return take();
}

std::int64_t Tokens::number() {
  if (!at(Token::Type::Number)) unexpected("a number");
  const std::string_view digits = peek().text;
  std::int64_t value = kMaxNumber + 1;
  std::from_chars(digits.begin(), digits.end(), value);
  if (value > kMaxNumber) fail(place(), "the largest number allowed is {}", kMaxNumber);
  ++next_;
  return value;
}

void Tokens::unexpected(std::string_view wanted) const {
  // A prefix such as `always` reads as a name, so the trouble shows one token later.
  for (const Token& token : {peek(), tokens_[std::max<std::size_t>(next_, 1) - 1]}) {
    if (!isTemporal(token.text)) continue;
    unsupported({source_, token.line, token.column},
                fmt::format("the temporal construct '{}'", token.text));
  }
  if (at(Token::Type::End)) fail(place(), "expected {}, but the text ends", wanted);
  fail(place(), "expected {}, found '{:.60}'", wanted, peek().text);
}

}  // namespace cfgsmith::alloy
