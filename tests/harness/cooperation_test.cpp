// Tools that rewrite a module get the tests in which invocations work together.
#include <fmt/core.h>

#include "harness/oracle/oracle.hpp"
#include "harness/oracle/output_verdict.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {
namespace {

Case cooperativeCase(const std::string& feature) {
  const Graph graph = graphOf("e:h h:a,m/Lm,c a:c c:h m:n n:o o:p p:");
  return {Recipe::of(graph, Features::named({feature, "lockstep"}).consistent(), {}, 1), {"-O"}};
}

std::string summaryFrom(const std::string& target, const std::string& feature) {
  Oracle oracle(workerSetup(), {}, Seconds(5));
  const Case source = cooperativeCase(feature);
  PreparedCase prepared(source);
  return oracle.look(openTargets({target}, workerSetup())[0], prepared).summary();
}

}  // namespace

TEST_CASE("Optimisers and translators pass tests with barriers", "[harness]") {
  for (const char* target : {"spirv-opt", "spirv-cross", "command:cp {} {out}"}) {
    INFO(target);
    CHECK(summaryFrom(target, "barriers") == "");
  }
}

TEST_CASE("Dropping barriers is a wrong result, even if a driver hides the race", "[harness]") {
  const Test test = makeTest(makeProgram(cooperativeCase("barriers").recipe));
  std::string text = disassemble(test.module);
  for (std::size_t at = 0; (at = text.find("OpControlBarrier", at)) != std::string::npos;)
    text.erase(at, text.find('\n', at) - at);
  const auto luckyDriver = [](const Test&) { return std::vector<Verdict>{Pass()}; };
  const Verdict verdict = verdictOnOutput(test, assemble(text, {}), true, luckyDriver);
  CHECK(verdict.summary().starts_with("wrong-result"));
}

TEST_CASE("A tool has skipped ballots unless it keeps maximal reconvergence", "[harness]") {
  const ScratchFolder folder;
  const Words module = makeTest(makeProgram(cooperativeCase("ballots").recipe)).module;
  writeFile(folder / "kept.spv", asBytes(module));
  writeFile(folder / "dropped.spv", asBytes(withoutReconvergenceMode(module)));
  const auto optimiserThat = [&](const std::string& body) {
    const std::string prelude = "[ $# -gt 1 ] || exit 0; for out; do :; done; ";
    return summaryFrom("spirv-opt:" + script(folder, "opt", prelude + body), "ballots");
  };
  const auto copying = [&](const char* name) {
    return fmt::format("cp '{}' \"$out\"", (folder / name).string());
  };
  CHECK(optimiserThat(copying("kept.spv")) == "");
  CHECK(optimiserThat(copying("dropped.spv")) == "skipped: it dropped maximal reconvergence");
  CHECK(optimiserThat("echo 'error: line 0: Invalid execution mode operand: 6023'; exit 1") ==
        "skipped: ballots");
}

}  // namespace cfgsmith::test
