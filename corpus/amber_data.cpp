#include "corpus/amber_data.hpp"

#include <absl/strings/strip.h>
#include <re2/re2.h>

#include <bit>
#include <cmath>

namespace cfgsmith {
namespace {

AmberScalar scalarNamed(const std::string& name, const AmberCursor& cursor) {
  if (name == "uint32") return AmberScalar::Unsigned;
  if (name == "int32") return AmberScalar::Signed;
  if (name == "float") return AmberScalar::Float;
  cursor.giveUp(fmt::format("cfgsmith reads only 32-bit scalars and vectors, not '{:.40}'", name));
}

double numberIn(std::uint32_t word, AmberScalar scalar) {
  if (scalar == AmberScalar::Float) return std::bit_cast<float>(word);
  if (scalar == AmberScalar::Signed) return std::bit_cast<std::int32_t>(word);
  return word;
}

std::uint32_t floatWord(double number) {
  return std::bit_cast<std::uint32_t>(static_cast<float>(number));
}

AmberData readDataType(AmberCursor& cursor) {
  static const RE2 kType(R"((?:vec([234])<(\w+)>|(.*?))(\[\])?)", RE2::Latin1);
  std::string lanes;
  std::string ofVector;
  std::string scalar;
  std::string brackets;
  RE2::FullMatch(cursor.word("the type"), kType, &lanes, &ofVector, &scalar, &brackets);
  AmberData data{scalarNamed(ofVector + scalar, cursor)};
  if (!lanes.empty()) data.lanes = static_cast<std::uint32_t>(lanes[0] - '0');
  const bool isStd140 = !cursor.accept("STD430") && cursor.accept("STD140");
  data.stride = data.lanes == 3 || (isStd140 && !brackets.empty()) ? 4 : data.lanes;
  return data;
}

Words readSizedValues(AmberCursor& cursor, const AmberData& type, std::uint64_t elements) {
  if (elements == 0) cursor.fail("the buffer is empty");
  if (elements > kMostUserWords / type.stride) cursor.giveUp("the buffer is too large");
  Words values(elements * type.lanes);
  if (cursor.accept("FILL")) {
    std::ranges::fill(values, readAmberValue(cursor, type.scalar));
    return values;
  }
  if (!cursor.accept("SERIES_FROM")) cursor.giveUpAtNextWord();
  // Amber adds floats up as doubles.
  const auto read = [&] {
    if (type.scalar != AmberScalar::Float)
      return numberIn(readAmberValue(cursor, type.scalar), AmberScalar::Unsigned);
    double number = 0;
    if (!absl::SimpleAtod(cursor.word("a value"), &number)) cursor.fail("a series needs numbers");
    return number;
  };
  double next = read();
  cursor.require("INC_BY");
  const double step = read();
  for (std::uint32_t& value : values) {
    const bool isFloat = type.scalar == AmberScalar::Float;
    value = isFloat ? floatWord(next) : static_cast<std::uint32_t>(next);
    next = isFloat ? next + step : std::fmod(next + step, 0x1p32);
  }
  return values;
}

bool compares(double actual, std::string_view comparator, double wanted, bool areFloats) {
  constexpr double kAmberTolerance = 1e-6;
  if (comparator == "LT") return actual < wanted;
  if (comparator == "LE") return actual <= wanted;
  if (comparator == "GT") return actual > wanted;
  if (comparator == "GE") return actual >= wanted;
  const double slack = areFloats ? kAmberTolerance * std::max(1.0, std::abs(wanted)) : 0;
  const bool isEqual = actual == wanted || std::abs(actual - wanted) <= slack ||
                       (std::isnan(actual) && std::isnan(wanted));
  return isEqual == (comparator == "EQ");
}

}  // namespace

AmberScalar readAmberScalar(AmberCursor& cursor) {
  return scalarNamed(cursor.word("the type"), cursor);
}

std::uint32_t readAmberValue(AmberCursor& cursor, AmberScalar scalar) {
  const std::string& text = cursor.word("a value");
  std::int64_t whole = 0;
  const bool isWhole =
      text.starts_with("0x") ? absl::SimpleHexAtoi(text, &whole) : absl::SimpleAtoi(text, &whole);
  if (scalar == AmberScalar::Float) {
    double number = 0;
    if (absl::SimpleAtod(text, &number)) return floatWord(number);
  } else if (isWhole && whole >= INT32_MIN && whole <= UINT32_MAX) {
    return static_cast<std::uint32_t>(whole);
  }
  cursor.fail(fmt::format("'{:.40}' is not a 32-bit {}", text,
                          scalar == AmberScalar::Float ? "float" : "integer"));
}

AmberData readAmberBuffer(AmberCursor& cursor) {
  const std::size_t line = cursor.line();
  if (!cursor.accept("DATA_TYPE")) cursor.giveUpAtNextWord();
  AmberData data = readDataType(cursor);
  Words values;
  if (cursor.accept("DATA")) {
    while (cursor.isBeforeEnd(line)) values.push_back(readAmberValue(cursor, data.scalar));
    if (values.empty() || values.size() % data.lanes != 0)
      cursor.fail(fmt::format("{} values do not make one or more whole elements", values.size()));
  } else if (cursor.accept("SIZE")) {
    values = readSizedValues(cursor, data, cursor.count("the size"));
  } else {
    cursor.giveUpAtNextWord();
  }
  data.words.resize(values.size() / data.lanes * data.stride);
  for (std::size_t index = 0; index < values.size(); ++index)
    data.words[index / data.lanes * data.stride + index % data.lanes] = values[index];
  return data;
}

AmberData readAmberImage(AmberCursor& cursor) {
  for (const char* keyword : {"FORMAT", "R32_UINT", "DIM_2D"}) {
    if (!cursor.accept(keyword)) cursor.giveUpAtNextWord();
  }
  AmberData image{.width = cursor.countAfter("WIDTH")};
  const std::uint64_t texels = std::uint64_t{image.width} * cursor.countAfter("HEIGHT");
  if (cursor.endsCommand()) cursor.giveUp("the image has no contents");
  image.words = readSizedValues(cursor, image, texels);
  return image;
}

const std::string& readBufferName(AmberCursor& cursor, const AmberDataByName& buffers) {
  const std::string& name = cursor.word("a buffer's name");
  if (!buffers.contains(name)) cursor.fail(fmt::format("no buffer '{:.40}' comes before", name));
  return name;
}

AmberCheck readAmberCheck(AmberCursor& cursor, const AmberDataByName& buffers) {
  AmberCheck check{cursor.line(), readBufferName(cursor, buffers)};
  const AmberData& data = buffers.at(check.buffer);
  if (cursor.accept("EQ_BUFFER")) {
    check.other = readBufferName(cursor, buffers);
    return check;
  }
  if (!cursor.accept("IDX")) cursor.giveUpAtNextWord();
  const std::uint32_t byte = cursor.count("the index");
  for (bool tolerates = cursor.accept("TOLERANCE"); tolerates && check.comparator.empty();) {
    const std::string& word = cursor.word("EQ");
    double amount = 0;
    if (word == "EQ") {
      check.comparator = word;
    } else if (absl::SimpleAtod(absl::StripSuffix(word, "%"), &amount)) {
      double& widest = word.ends_with('%') ? check.percentTolerance : check.tolerance;
      widest = std::max(widest, amount);
    } else {
      cursor.giveUp(fmt::format("cfgsmith cannot read the tolerance '{:.40}'", word));
    }
  }
  for (const char* comparator : {"EQ", "NE", "LT", "LE", "GT", "GE"}) {
    if (check.comparator.empty() && cursor.accept(comparator)) check.comparator = comparator;
  }
  if (check.comparator.empty()) cursor.giveUpAtNextWord();
  if (byte % 4 != 0) cursor.fail(fmt::format("IDX counts bytes, and {} is inside a word", byte));
  for (std::size_t index = 0; index == 0 || !cursor.endsCommand(); ++index) {
    const std::size_t word = byte / 4 + index / data.lanes * data.stride + index % data.lanes;
    check.values.emplace_back(word, readAmberValue(cursor, data.scalar));
    if (word >= data.words.size())
      cursor.fail(fmt::format("'{:.40}' has only {} bytes", check.buffer, 4 * data.words.size()));
  }
  return check;
}

std::optional<std::string> AmberCheck::breachIn(const AmberDataByName& buffers) const {
  const AmberData& data = buffers.at(buffer);
  const auto breach = [&](std::size_t index, std::string_view relation, std::uint32_t wanted) {
    return fmt::format("word {} of '{:.40}' must be {} {}, but the shader leaves {} there", index,
                       buffer, relation, numberIn(wanted, data.scalar),
                       numberIn(data.words[index], data.scalar));
  };
  if (comparator.empty()) {
    const Words& wanted = buffers.at(other).words;
    if (wanted.size() != data.words.size()) return "the two buffers differ in size";
    const auto [ours, theirs] = std::ranges::mismatch(data.words, wanted);
    if (theirs == wanted.end()) return std::nullopt;
    return breach(static_cast<std::size_t>(theirs - wanted.begin()), "EQ", *theirs);
  }
  for (const auto& [index, wanted] : values) {
    const double ours = numberIn(data.words[index], data.scalar);
    const double theirs = numberIn(wanted, data.scalar);
    const double slack = std::max(tolerance, std::abs(theirs) * percentTolerance / 100);
    const bool isTolerated = slack > 0 && std::abs(ours - theirs) <= slack;
    if (!isTolerated && !compares(ours, comparator, theirs, data.scalar == AmberScalar::Float))
      return breach(index, comparator, wanted);
  }
  return std::nullopt;
}

}  // namespace cfgsmith
