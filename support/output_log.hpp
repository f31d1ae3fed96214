#pragma once

#include <string>
#include <string_view>

namespace cfgsmith {

// What a program printed, in bounded memory: its start, its end, and the lines between them that
// speak of a failure.
class OutputLog {
 public:
  void append(std::string_view chunk);
  [[nodiscard]] std::string text() const;

 private:
  std::string head_;
  std::string alarms_;
  std::string tail_;
};

}  // namespace cfgsmith
