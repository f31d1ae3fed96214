#pragma once

#include <charconv>
#include <concepts>
#include <string>
#include <string_view>

namespace cfgsmith {

// For text of very many short pieces, where std::string and fmt spend most of their time on calls.
class TextBuilder {
 public:
  explicit TextBuilder(std::size_t expectedSize) : text_(expectedSize, '\0') {}

  TextBuilder& operator<<(char letter) {
    *roomFor(1) = letter;
    ++size_;
    return *this;
  }
  TextBuilder& operator<<(std::string_view piece) {
    size_ += piece.copy(roomFor(piece.size()), piece.size());
    return *this;
  }
  TextBuilder& operator<<(std::integral auto number) {
    constexpr std::size_t kMostDigits = 20;
    char* const start = roomFor(kMostDigits);
    size_ +=
        static_cast<std::size_t>(std::to_chars(start, start + kMostDigits, number).ptr - start);
    return *this;
  }

  std::string take() && {
    text_.resize(size_);
    return std::move(text_);
  }

 private:
  char* roomFor(std::size_t count) {
    if (text_.size() - size_ < count) [[unlikely]]
      text_.resize(2 * size_ + count);
    return text_.data() + size_;
  }

  std::string text_;
  std::size_t size_ = 0;
};

}  // namespace cfgsmith
