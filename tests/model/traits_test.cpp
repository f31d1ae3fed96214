#include "model/traits.hpp"

#include <absl/strings/str_split.h>

#include "tests/helpers.hpp"

namespace cfgsmith::test {

TEST_CASE("The glossary shows every trait in a clearly valid graph", "[model]") {
  const std::string page = readFile(sourcePath("docs/traits.md"));
  const std::vector<std::string> lines = absl::StrSplit(page, '\n');
  for (const std::string_view name : traitNames()) {
    INFO(name);
    const auto row = std::ranges::find_if(lines, [&](const std::string& line) {
      return line.starts_with("| `" + std::string(name) + "` |");
    });
    REQUIRE(row != lines.end());
    // The example is the last piece of code in the row.
    const std::vector<std::string> pieces = absl::StrSplit(*row, '`');
    const Graph example = graphOf(pieces[pieces.size() - 2]);
    CHECK(names(failing(example, RuleSet::specification().valid())) == Names{});
    CHECK((traitsOf(example) & traitsNamed({name})).any());
  }
}

}  // namespace cfgsmith::test
