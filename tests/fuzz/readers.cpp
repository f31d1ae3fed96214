// A libFuzzer entry point for every parser. The first byte picks formulas (f), modules (m), a
// runner's frames (p) or lines (l), a user's test (t), or graphs.
#include <sstream>

#include "alloy/constraint.hpp"
#include "corpus/import.hpp"
#include "corpus/user_test.hpp"
#include "model/check.hpp"
#include "runner/protocol.hpp"
#include "runner/text_lines.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace cfgsmith;
  if (size == 0) return 0;
  const std::string text(data + 1, size - 1);
  try {
    if (data[0] == 'f') {
      std::ignore = where(text).satisfiedBy({0, {{Kind::Switch, {1, 1}, 1}, {}}});
    } else if (data[0] == 'm') {
      alloy::parseModule(text, "input");
    } else if (data[0] == 'p') {
      std::string_view rest = text;
      readMessage([&](std::size_t count) -> std::optional<std::string> {
        if (count > rest.size()) return std::nullopt;
        return std::string(std::exchange(rest, rest.substr(count)).substr(0, count));
      });
    } else if (data[0] == 'l') {
      LineDecoder(Direction::FromRunner).feed(text);
    } else if (data[0] == 't') {
      testsOf(readUserInput(text, "input"));
    } else {
      std::istringstream input(text);
      importStream(input, "input", [](const Imported& imported) {
        std::ignore = check(imported.graph, RuleSet::specification());
      });
    }
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
