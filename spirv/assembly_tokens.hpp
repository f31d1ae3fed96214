#pragma once

#include <string>
#include <string_view>

#include "support/error.hpp"

namespace cfgsmith {

struct AssemblyToken {
  // The values are those that patterns of operands use.
  enum class Type : char {
    End = '$',
    Id = 'i',
    Number = 'n',
    String = 's',
    Word = 'w',
    Opcode = 'o',
    Equals = '=',
    Stray = '?',
  };

  Type type = Type::End;
  std::string_view text;
  std::size_t line = 0;
  std::size_t column = 0;

  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
    throw InputError("{}:{}: {}", line, column, fmt::format(format, std::forward<Args>(args)...));
  }
  // A string's characters.
  [[nodiscard]] std::string unquoted() const;
};

// The tokens of SPIR-V assembly, with two of look-ahead. The text must outlive them.
class AssemblyTokens {
 public:
  AssemblyTokens(std::string_view text, std::size_t firstLine);

  [[nodiscard]] const AssemblyToken& peek() const { return first_; }
  AssemblyToken take();
  // Whether `%id =` comes next.
  [[nodiscard]] bool atResult() const;
  [[nodiscard]] bool atInstruction() const;

 private:
  AssemblyToken scan();
  void pass(std::size_t length);

  std::string_view rest_;
  std::size_t line_;
  std::size_t column_ = 1;
  AssemblyToken first_;
  AssemblyToken second_;
};

}  // namespace cfgsmith
