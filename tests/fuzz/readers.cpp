// A libFuzzer entry point for every parser. The first byte picks formulas (f), modules (m) or
// graphs.
#include <sstream>

#include "alloy/constraint.hpp"
#include "corpus/import.hpp"
#include "model/check.hpp"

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
