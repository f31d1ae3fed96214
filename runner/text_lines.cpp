#include "runner/text_lines.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

#include "runner/protocol.hpp"

namespace cfgsmith {
namespace {

constexpr std::string_view kMarker = "@cfgsmith/";
constexpr std::string_view kBase64 =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
// So that a line is within the 512 bytes that POSIX lets no other writer split.
constexpr std::size_t kBytesPerLine = 360;
constexpr std::size_t kLongestLine = 512;
constexpr std::size_t kLongestOtherLine = 1 << 16;

constexpr auto kBase64Values = [] {
  std::array<std::uint8_t, 256> values{};
  for (std::size_t value = 0; value < kBase64.size(); ++value)
    values[static_cast<std::uint8_t>(kBase64[value])] = static_cast<std::uint8_t>(value);
  return values;
}();

// FNV-1a, from a state that starts at 0. Returns how the line must end.
std::string extendChecksum(std::uint32_t& checksum, std::string_view bytes) {
  constexpr std::uint32_t kBasis = 2166136261;
  checksum ^= kBasis;
  for (const char byte : bytes) checksum = (checksum ^ static_cast<std::uint8_t>(byte)) * 16777619;
  checksum ^= kBasis;
  std::array<char, 10> text{};
  std::snprintf(text.data(), text.size(), " %08x", checksum);
  return text.data();
}

void appendBase64(std::string& text, std::string_view bytes) {
  std::uint32_t pending = 0;
  int bits = 0;
  for (const char byte : bytes) {
    pending = pending << 8 | static_cast<std::uint8_t>(byte);
    for (bits += 8; bits >= 6; bits -= 6) text += kBase64[pending >> (bits - 6) & 63];
  }
  if (bits > 0) text += kBase64[pending << (6 - bits) & 63];
}

// A stray character is left for the checksum to catch.
std::string fromBase64(std::string_view text) {
  std::string bytes;
  std::uint32_t pending = 0;
  int bits = 0;
  for (const char digit : text) {
    pending = pending << 6 | kBase64Values[static_cast<std::uint8_t>(digit)];
    for (bits += 6; bits >= 8; bits -= 8) bytes += static_cast<char>(pending >> (bits - 8));
  }
  return bytes;
}

}  // namespace

std::vector<std::string> LineEncoder::linesOf(std::string_view bytes) {
  const std::string start =
      std::string(kMarker) + std::to_string(kProtocolVersion) + static_cast<char>(direction_);
  std::vector<std::string> lines;
  for (std::size_t done = 0; done < bytes.size(); done += kBytesPerLine) {
    const std::string_view piece = bytes.substr(done, kBytesPerLine);
    std::string& line = lines.emplace_back(start);
    appendBase64(line, piece);
    line += extendChecksum(checksum_, piece) + "\n";
  }
  return lines;
}

std::string LineDecoder::feed(std::string_view text) {
  std::string other;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;) {
    line_ += text.substr(0, end);
    text.remove_prefix(end + 1);
    line_.erase(line_.find_last_not_of('\r') + 1);
    // Whoever printed before us may have left a line open.
    const std::size_t marker = line_.rfind(kMarker);
    const bool isOurs =
        marker != std::string::npos && decodeLine(std::string_view(line_).substr(marker));
    other += isOurs ? line_.substr(0, marker) : line_ + "\n";
    line_.clear();
  }
  line_ += text;
  if (line_.size() > kLongestOtherLine) {
    other += line_.substr(0, line_.size() - kLongestLine);
    line_.erase(0, line_.size() - kLongestLine);
  }
  return other;
}

bool LineDecoder::decodeLine(std::string_view line) {
  line.remove_prefix(kMarker.size());
  const std::size_t digits = line.find_first_not_of("0123456789");
  if (digits == 0 || digits > 9 || (line[digits] != '<' && line[digits] != '>')) return false;
  if (line[digits] != static_cast<char>(direction_) || !error_.empty()) return true;
  if (const std::string version(line.substr(0, digits));
      version != std::to_string(kProtocolVersion)) {
    error_ = "the other side speaks version " + version + " of the protocol, and this one " +
             std::to_string(kProtocolVersion) + "; use the runner of this release of cfgsmith";
    return true;
  }
  line.remove_prefix(digits + 1);
  const std::size_t end = std::min(line.find(' '), line.size());
  const std::string piece = fromBase64(line.substr(0, end));
  if (extendChecksum(checksum_, piece) == line.substr(end)) {
    bytes_ += piece;
  } else {
    error_ = "a line was lost or damaged on the way";
  }
  return true;
}

std::optional<std::string> LineDecoder::take(std::size_t count) {
  if (bytes_.size() < count) return std::nullopt;
  std::string taken = bytes_.substr(0, count);
  bytes_.erase(0, count);
  return taken;
}

}  // namespace cfgsmith
