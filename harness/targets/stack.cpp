#include "harness/targets/stack.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <filesystem>

#include "harness/targets/symbols.hpp"

namespace cfgsmith {
namespace {

const RE2 kRewrittenFrame(
    R"((?m)^#\d+ (\S.*?)(?: at .*)? \[([^/\n]+?)(?: (\w+))?(\+0x[0-9a-f]+)\]$)", RE2::Latin1);

struct PrintedFrame {
  std::size_t line;
  CodePlace place;
};

std::vector<PrintedFrame> framesPrintedIn(const std::vector<std::string>& lines,
                                          const RE2& pattern) {
  std::vector<PrintedFrame> frames;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    CodePlace place;
    if (RE2::FullMatch(lines[line], pattern, &place.file, &place.symbol, RE2::Hex(&place.offset)))
      frames.push_back({line, std::move(place)});
  }
  return frames;
}

std::vector<PrintedFrame> unnamedFramesIn(std::string_view output,
                                          const std::vector<std::string>& lines) {
  static const RE2 kGlibc(R"((?:[^/]*\s)?([^\s].*)\((\w*)\+0x([0-9a-f]+)\) ?\[0x[0-9a-f]+\])",
                          RE2::Latin1);
  static const RE2 kSanitizer(R"(\s*#\d+ +0x[0-9a-f]+ +\((.+)()\+0x([0-9a-f]+)\).*)", RE2::Latin1);
  static const RE2 kNamedBySanitizer(R"(#\d+ +0x[0-9a-f]+ +in )", RE2::Latin1);
  std::vector<PrintedFrame> frames = framesPrintedIn(lines, kGlibc);
  if (frames.empty() && !RE2::PartialMatch(output, kNamedBySanitizer))
    frames = framesPrintedIn(lines, kSanitizer);
  return frames;
}

std::string fileNameOf(const CodePlace& place) {
  return std::filesystem::path(place.file).filename();
}

// A frame has the address after a call, which may be in the next function or line. Only the one
// that a signal interrupted is exact, and it follows the C library's first.
std::vector<CodePlace> placesToLookUp(const std::vector<PrintedFrame>& frames) {
  const auto trampoline = std::ranges::find_if(frames, [](const PrintedFrame& frame) {
    return fileNameOf(frame.place).starts_with("libc.");
  });
  std::vector<CodePlace> places;
  for (auto frame = frames.begin(); frame != frames.end(); ++frame) {
    CodePlace& place = places.emplace_back(frame->place);
    if (frame - trampoline != 1 && place.offset > 0) --place.offset;
  }
  return places;
}

std::string frameLine(std::size_t number, const CodePlace& place, CodeName name) {
  // An exported name is the same whether or not the file can be read.
  if (!place.symbol.empty()) name.function = functionNameOf(place.symbol);
  return fmt::format("#{} {}{} [{}{}+{:#x}]", number, name.function.empty() ? "??" : name.function,
                     name.source.empty() ? "" : " at " + name.source, fileNameOf(place),
                     place.symbol.empty() ? "" : " " + place.symbol, place.offset);
}

}  // namespace

std::string withNamedFrames(std::string_view output, FilesAre files) {
  std::vector<std::string> lines = absl::StrSplit(std::string(output), '\n');
  const std::vector<PrintedFrame> frames = unnamedFramesIn(output, lines);
  const std::vector<CodeName> names = files == FilesAre::Here
                                          ? namesOfCode(placesToLookUp(frames))
                                          : std::vector<CodeName>(frames.size());
  for (std::size_t index = 0, number = 0; index < frames.size(); ++index) {
    const bool goesOn = index > 0 && frames[index].line == frames[index - 1].line + 1;
    number = goesOn ? number + 1 : 0;
    lines[frames[index].line] = frameLine(number, frames[index].place, names[index]);
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

std::string withUnnamedFrames(std::string output) {
  RE2::GlobalReplace(&output, kRewrittenFrame, R"(\2(\3\4)[0x0])");
  return output;
}

std::optional<NamedFrame> namedFrameIn(std::string_view line) {
  NamedFrame frame;
  std::string symbol;
  if (!RE2::FullMatch(line, kRewrittenFrame, &frame.function, &frame.file, &symbol, &frame.offset))
    return std::nullopt;
  if (frame.function == "??") frame.function.clear();
  return frame;
}

}  // namespace cfgsmith
