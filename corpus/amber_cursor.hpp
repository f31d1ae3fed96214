// Walks the words of an AmberScript's commands.
#pragma once

#include <absl/strings/numbers.h>

#include "corpus/amber_shaders.hpp"
#include "support/error.hpp"

namespace cfgsmith {

// The script may be right, but no test of cfgsmith's stands for it.
struct Untranslatable {
  std::size_t line;
  std::string cause;
};

class AmberCursor {
 public:
  // It starts before the first command.
  explicit AmberCursor(const AmberScript& script)
      : source_(script.source), rest_(script.commands) {}

  bool nextCommand() {
    if (rest_.empty()) return false;
    line_ = rest_[0].line;
    words_ = rest_[0].words;
    rest_ = rest_.subspan(1);
    return true;
  }
  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] bool endsCommand() const { return words_.empty(); }

  // Whether the next word is this one, which is then passed.
  bool accept(std::string_view keyword) {
    if (endsCommand() || words_[0] != keyword) return false;
    words_ = words_.subspan(1);
    return true;
  }
  void require(std::string_view keyword) {
    if (!accept(keyword)) fail(fmt::format("{} is missing", keyword));
  }
  const std::string& word(std::string_view what) {
    if (endsCommand()) fail(fmt::format("{} is missing", what));
    return std::exchange(words_, words_.subspan(1))[0];
  }
  std::uint32_t count(std::string_view what) {
    const std::string& text = word(what);
    std::uint32_t value = 0;
    if (!absl::SimpleAtoi(text, &value))
      fail(fmt::format("{} must be a whole number, not '{:.40}'", what, text));
    return value;
  }
  std::uint32_t countAfter(std::string_view keyword) {
    require(keyword);
    return count(fmt::format("the number after {}", keyword));
  }
  // In what starts at the line `start` and runs to an END, whether there is another word.
  bool isBeforeEnd(std::size_t start) {
    if (endsCommand() && !nextCommand()) throw InputError("{}:{}: this has no END", source_, start);
    return !accept("END");
  }

  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError("{}:{}: {}", source_, line_, cause);
  }
  [[noreturn]] void giveUp(std::string cause) const {
    throw Untranslatable{line_, std::move(cause)};
  }
  [[noreturn]] void giveUpAtNextWord() {
    giveUp(fmt::format("cfgsmith has nothing that stands for '{:.40}'", word("the rest")));
  }
  void finishCommand() {
    if (!endsCommand()) giveUpAtNextWord();
  }
  void skipCommand() { words_ = {}; }

 private:
  const std::string& source_;
  std::span<const AmberCommand> rest_;
  std::span<const std::string> words_;
  std::size_t line_ = 1;
};

}  // namespace cfgsmith
