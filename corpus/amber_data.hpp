// The buffers of an AmberScript, and what it expects of them.
#pragma once

#include "corpus/amber_cursor.hpp"

namespace cfgsmith {

// In all of a user's buffers.
inline constexpr std::size_t kMostUserWords = 1 << 22;

enum class AmberScalar : std::uint8_t { Unsigned, Signed, Float };

struct AmberData {
  AmberScalar scalar = AmberScalar::Unsigned;
  std::uint32_t lanes = 1;
  std::uint32_t stride = 1;  // In words, from one element to the next.
  std::uint32_t width = 0;   // Of an image.
  Words words;
};
using AmberDataByName = std::map<std::string, AmberData>;

// An EXPECT.
struct AmberCheck {
  std::size_t line = 0;
  std::string buffer;
  std::string comparator;
  std::string other;                                          // For EQ_BUFFER.
  std::vector<std::pair<std::size_t, std::uint32_t>> values;  // Each with its word's index.
  double tolerance = 0;  // The widest of those given, and of those given in percent.
  double percentTolerance = 0;

  // How the buffers fail it, if they do.
  [[nodiscard]] std::optional<std::string> breachIn(const AmberDataByName& buffers) const;
};

// Each of these throws an InputError or an Untranslatable.
AmberScalar readAmberScalar(AmberCursor& cursor);
std::uint32_t readAmberValue(AmberCursor& cursor, AmberScalar scalar);
// What follows the name in a BUFFER, or an IMAGE.
AmberData readAmberBuffer(AmberCursor& cursor);
AmberData readAmberImage(AmberCursor& cursor);
// The name of one that has been declared.
const std::string& readBufferName(AmberCursor& cursor, const AmberDataByName& buffers);
// What follows EXPECT.
AmberCheck readAmberCheck(AmberCursor& cursor, const AmberDataByName& buffers);

}  // namespace cfgsmith
