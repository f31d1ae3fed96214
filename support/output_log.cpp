#include "support/output_log.hpp"

#include <re2/re2.h>

#include <algorithm>

namespace cfgsmith {
namespace {

constexpr std::size_t kHeadBytes = 1 << 14;
constexpr std::size_t kAlarmBytes = 1 << 16;
constexpr std::size_t kTailBytes = 1 << 16;
constexpr std::size_t kContextBytes = 400;

// The end of the line at `place`, or `place` if the line goes on and on.
std::size_t lineEndNear(std::string_view text, std::size_t place) {
  const std::size_t end = text.substr(0, place + kContextBytes).find('\n', place);
  return end == std::string_view::npos ? place : end + 1;
}

}  // namespace

void OutputLog::append(std::string_view chunk) {
  tail_ += chunk;
  if (tail_.size() <= 2 * kTailBytes) return;
  const std::size_t cut = lineEndNear(tail_, tail_.size() - kTailBytes);
  const std::size_t start = head_.empty() ? lineEndNear(tail_, kHeadBytes) : 0;
  head_.append(tail_, 0, start);

  // The line after an alarm often has its cause, and a sanitizer's frames follow its report.
  // The last pass that spirv-opt began is the one that it crashed in.
  static const RE2 kAlarm(
      "(?i)error|exception|assert|fatal|panicked|\\bunreachable|what\\(\\):|"
      "Verifier failed|#[0-4] 0x|; IR before pass",
      RE2::Latin1);
  re2::StringPiece word;
  for (std::size_t from = start; from < cut && alarms_.size() < kAlarmBytes &&
                                 kAlarm.Match(tail_, from, cut + 20, RE2::UNANCHORED, &word, 1);) {
    const auto at = static_cast<std::size_t>(word.data() - tail_.data());
    const std::size_t lineStart =
        std::max({tail_.rfind('\n', at) + 1, at - std::min(at, kContextBytes), from});
    const std::size_t lineEnd = std::min(tail_.find('\n', at), at + kContextBytes) + 1;
    from = lineEndNear(tail_, lineEnd);
    alarms_.append(tail_, lineStart, from - lineStart).append("\n");
  }
  tail_.erase(0, cut);
}

std::string OutputLog::text() const {
  return head_.empty() ? tail_ : head_ + "\n[...]\n" + alarms_ + "[...]\n" + tail_;
}

}  // namespace cfgsmith
