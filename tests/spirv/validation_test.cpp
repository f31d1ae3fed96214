#include "spirv/validation.hpp"

#include <re2/re2.h>
#include "corpus/finding.hpp"
#include "emit/test.hpp"
#include "harness/oracle/oracle.hpp"
#include "spirv/opcodes.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

// spirv-val rejects it before 2025.1.
Recipe wronglyRejected() {
  const Graph graph =
      Finding::load(sourcePath("corpus/regressions/val-case-exits-by-depth")).graph();
  return Recipe::of(graph, {}, {}, 1);
}

}  // namespace

TEST_CASE("A known bug of the validator vetoes neither an export nor a run", "[spirv]") {
  const ScratchFolder folder;
  writeFile(folder / "g.json", toJson(wronglyRejected().subject()));
  CHECK(shell(folder, "cfgsmith corpus export g.json --out o").status == 0);
  Oracle oracle(workerSetup(), {}, Seconds(5));
  const Case source{wronglyRejected(), {"--merge-blocks"}};
  for (const TargetInfo& target : openTargets({"command:test -s {}", "spirv-opt"}, workerSetup())) {
    PreparedCase prepared(source);
    CHECK(oracle.look(target, prepared).ran());
  }
}

TEST_CASE("A known bug of the validator hides no real fault behind it", "[spirv]") {
  const Words module = makeTest(makeProgram(wronglyRejected())).module;
  CHECK_FALSE(malformation(module));
  const std::string text = disassemble(module);
  const auto errorWith = [&](const char* pattern, const char* replacement) {
    std::string changed = text;
    REQUIRE(RE2::Replace(&changed, pattern, replacement));
    return malformation(assemble(changed, {})).value_or("");
  };
  // The validator looks for all of these after it has looked at the graph.
  CHECK(contains(errorWith("OpDecorate %trace Binding 1", ""), "Binding"));
  CHECK(contains(errorWith("OpReturn\n", "OpKill\n"), "Fragment"));
  const auto errorWithFunction = [&](const std::string& blocks) {
    return errorWith(R"((?s)(OpFunction %void None \S+).*)",
                     ("\\0 %f = \\1 %a = OpLabel " + blocks + " OpFunctionEnd").c_str());
  };
  CHECK(errorWithFunction("OpReturn").empty());
  CHECK(contains(errorWithFunction("OpBranch %c %b = OpLabel OpReturn %c = OpLabel OpBranch %b"),
                 "dominat"));
  CHECK_FALSE(errorWithFunction("OpBranch %b %b = OpLabel OpBranch %b").empty());
  CHECK(contains(errorWithFunction("OpBranch %c %b = OpLabel %x = OpUndef %uint OpBranch %c "
                                   "%c = OpLabel %y = OpCopyObject %uint %x OpReturn"),
                 "does not dominate"));
}

TEST_CASE("The checks of the rest agree with the validator where it has no doubts", "[spirv]") {
  Random random(43);
  int undominated = 0;
  for (int round = 0; round < 150; ++round) {
    const Features features = Features::draw(random, false).without({Feature::Ballots});
    Words module =
        makeTest(makeProgram(Recipe::of(clearlyValidGraph(10, random), features, {}, 1))).module;
    if (validationError(module)) continue;
    REQUIRE(errorBeyondStructure(module).value_or("") == "");
    // One sum takes another's result in place of its first operand.
    std::vector<const std::uint32_t*> sums;
    for (const auto& [op, operands] : instructionsOf(module)) {
      if (opcodeName(op) == "OpIAdd") sums.push_back(operands.data());
    }
    if (sums.size() < 2) continue;
    const std::size_t later = random.between(1, static_cast<std::uint32_t>(sums.size()) - 1);
    module.begin()[sums[later] + 2 - module.data()] = sums[random.below(later)][1];
    const std::string error = validationError(module).value_or("");
    if (!error.empty() && !contains(error, "does not dominate")) continue;
    REQUIRE(undominatedUse(module).has_value() == !error.empty());
    undominated += error.empty() ? 0 : 1;
  }
  CHECK(undominated > 20);
}

}  // namespace cfgsmith::test
