#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "alloy/syntax.hpp"

namespace cfgsmith::alloy {

struct Token {
  enum class Type : std::uint8_t { Name, Number, Symbol, End };

  Type type;
  std::string_view text;  // Keywords are symbols; `and`, `or` and the like read as `&&`, `||`.
  std::uint32_t line;
  std::uint32_t column;
};

// A cursor over the tokens of a text, which must outlive it.
class Tokens {
 public:
  Tokens(std::string_view text, const std::string& source);

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }
  [[nodiscard]] Place place() const { return {source_, peek().line, peek().column}; }
  [[nodiscard]] bool at(Token::Type type, std::size_t ahead = 0) const {
    return peek(ahead).type == type;
  }
  [[nodiscard]] bool at(std::string_view symbol, std::size_t ahead = 0) const {
    return at(Token::Type::Symbol, ahead) && peek(ahead).text == symbol;
  }
  [[nodiscard]] bool atAny(std::initializer_list<std::string_view> symbols,
                           std::size_t ahead = 0) const;

  std::string take();
  bool accept(std::string_view symbol);
  void expect(std::string_view symbol);
  std::string name();
  std::int64_t number();
  [[noreturn]] void unexpected(std::string_view wanted) const;

 private:
  std::shared_ptr<const std::string> source_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
};

}  // namespace cfgsmith::alloy
