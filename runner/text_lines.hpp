// Frames as lines of text, for a stream that may change line ends, echo its input, or carry other
// printing. A line is `@cfgsmith/VERSION`, `>` or `<` for its direction, base64, and a checksum of
// all the bytes so far, so that a line that is lost shows too.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cfgsmith {

enum class Direction : char { ToRunner = '>', FromRunner = '<' };

// A runner's last words, each the start of a plain line, as a signal handler can make no frame.
inline constexpr std::string_view kCrashNotice = "cfgsmith-runner crashed: ";
inline constexpr std::string_view kTimeoutNotice = "cfgsmith-runner ran out of time";

class LineEncoder {
 public:
  explicit LineEncoder(Direction direction) : direction_(direction) {}

  // Each is short enough for a pipe to take in one piece, and for a terminal to take at all.
  std::vector<std::string> linesOf(std::string_view bytes);

 private:
  Direction direction_;
  std::uint32_t checksum_ = 0;
};

class LineDecoder {
 public:
  explicit LineDecoder(Direction direction) : direction_(direction) {}

  // Takes any piece of the stream. Returns the text of the lines that it completes, less our own.
  std::string feed(std::string_view text);
  // Nothing until that many have come.
  std::optional<std::string> take(std::size_t count);
  // Why no more bytes will come; empty while all is well.
  [[nodiscard]] const std::string& error() const { return error_; }

 private:
  // From its marker on. Returns whether it is one of ours.
  bool decodeLine(std::string_view line);

  Direction direction_;
  std::uint32_t checksum_ = 0;
  std::string line_;
  std::string bytes_;
  std::string error_;
};

}  // namespace cfgsmith
