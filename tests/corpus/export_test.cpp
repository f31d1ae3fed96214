#include <re2/re2.h>
#include <sstream>
#include "corpus/cts_index.hpp"
#include "corpus/distil.hpp"
#include "corpus/import.hpp"
#include "emit/amber.hpp"
#include "generator/generate.hpp"
#include "harness/oracle/output_verdict.hpp"
#include "harness/reduce/shrink.hpp"
#include "spirv/validation.hpp"
#include "support/text.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

const std::string kPool =
    "cfgsmith generate --blocks 10 --rules spirv --where Valid --seed 1 --jobs 1 --count ";

CallGraph randomCallGraph(Random& random) {
  CallGraph shader;
  const std::uint32_t count = random.between(2, 6);
  while (shader.functions.size() < count) {
    Graph graph = clearlyValidGraph(random.between(1, 9), random);
    if (terminates(graph)) shader.functions.push_back(std::move(graph));
  }
  for (std::uint32_t call = 0; call < 2 * count; ++call) {
    const std::uint32_t callee = 1 + call % (count - 1);
    const std::uint32_t caller = random.below(callee);
    shader.calls.push_back({caller, random.below(shader.functions[caller].size()), callee});
  }
  return shader;
}

}  // namespace

TEST_CASE("By default an export has every feature that the CTS runs, and all of it loads",
          "[corpus]") {
  const ScratchFolder folder;
  REQUIRE(shell(folder, kPool + "400 > pool.jsonl && cfgsmith corpus export pool.jsonl --out o")
              .status == 0);
  const auto lines = exportedLinesOf(readFile(folder / "o/index.txt"));
  CHECK(lines.size() == 400);
  std::string featureLines;
  for (const auto& [name, line] : lines) {
    INFO(line);
    const std::string script = readFile(folder / ("o/" + name + ".amber"));
    std::string description;
    std::string listed;
    REQUIRE(RE2::FullMatch(line, R"re(\{"[\w.-]+","[\w-]+","([^"]*)"(.*)\},\n)re", &description,
                           &listed));
    CHECK((description.size() < 256 && contains(description, " from pool.jsonl:")));
    // The CTS insists that the index and the script have the same requirements.
    std::string declared;
    re2::StringPiece rest(script);
    for (std::string kind, what;
         RE2::FindAndConsume(&rest, R"(\nDEVICE_(\w+) (\S+))", &kind, &what);)
      declared += fmt::format(",\"{}{}\"",
                              kind == "FEATURE" && !contains(what, ".") ? "Features." : "", what);
    CHECK(declared == listed);
    const std::size_t start = script.find("OpCapability");
    CHECK_FALSE(malformation(assemble(script.substr(start, script.find("END") - start), {})));
    featureLines += firstLine(script.substr(script.find("# Features:")));
  }
  for (const std::string& feature :
       Features(~(kBeyondCts | kOnlyOnRequest).bits()).without({Feature::HashedPath}).names())
    CHECK(RE2::PartialMatch(featureLines, " " + feature + "[,.]"));
}

TEST_CASE("The manual's recipe gives exactly as many tests as asked for", "[corpus]") {
  const ScratchFolder folder;
  writeFile(folder / "bad.json", toJson(graphOf("e:a,b a: b:")));
  const CommandResult result =
      shell(folder, kPool + "300 | cfgsmith corpus distil - bad.json " +
                        sourcePath("tests/fixtures/modules").string() +
                        " --valid --count 60 > corpus.jsonl && cfgsmith corpus export corpus.jsonl "
                        "--out o && ls o/*.amber | wc -l");
  CHECK(result.out == "60\n");
}

TEST_CASE("Distilling for targets keeps only graphs whose exported test one of them passes",
          "[corpus]") {
  const ScratchFolder folder;
  writeTool(folder, "! has OpSwitch");
  const std::string distilling =
      kPool + "400 | cfgsmith corpus distil - --count 40 --target 'command:false {}'";
  const CommandResult result =
      shell(folder, distilling + kToolTarget +
                        "| cfgsmith corpus export - --out o && ls o/*.amber | wc -l && ! grep -l "
                        "OpSwitch o/*.amber");
  CHECK((result.status == 0 && result.out == "40\n" && contains(result.err, "Passed over")));
  const CommandResult hopeless = shell(folder, distilling);
  CHECK((hopeless.status == 2 && contains(hopeless.err, "no target passed any")));
}

TEST_CASE("A test that cannot end is still dispatched, as Amber would", "[corpus][driver]") {
  const ScratchFolder folder;
  copy(sourcePath("tests/fixtures/crash-at-dispatch.jsonl"), folder / "g");
  const CommandResult result =
      shell(folder, "cfgsmith corpus distil g --count 1 --target " + lavapipeTarget());
  CHECK((result.out.empty() && contains(result.err, "crash")));
}

TEST_CASE("Export takes features, a version and a licence", "[corpus]") {
  const ScratchFolder folder;
  writeFile(folder / "g.json", toJson(graphOf("e:h h:h,m/Lm,h m:")));
  writeFile(folder / "licence", "\xEF\xBB\xBFMine, to the END.\r\n\r\n# As is.\r\n");
  const std::string command = "cfgsmith corpus export g.json --out o ";
  CHECK(shell(folder, command + "--features phi --licence licence && cat o/*.amber")
            .out.starts_with(
                "#!amber\n\n# Mine, to the END.\n#\n# As is.\n\n# Short description: "
                "Structured control flow of 3 blocks from g.json:1: conditional-back-edge, "));
  CHECK(shell(folder, "grep -c '^# Features: phi[.]' o/*.amber").out == "1\n");
  const std::string index = readFile(folder / "o/index.txt");
  const CommandResult newer = shell(folder, command + "--spirv-version 1.4 && cat o/*-spv14.amber");
  CHECK((contains(newer.out, "TARGET_ENV spv1.4") &&
         contains(newer.err, "index.txt leaves out 1 test,")));
  CHECK(readFile(folder / "o/index.txt") == index);
  const CommandResult refused = shell(folder, command + "--features ballots");
  CHECK((refused.status == 2 && contains(refused.err, "cannot run an Amber test with ballots")));
}

TEST_CASE("Any source's name makes a description that the CTS can read", "[corpus][fuzz]") {
  Random random(44);
  for (int round = 0; round < 500; ++round) {
    const std::string words =
        mangled("of \"a\"\n\\ b" + std::string(random.below(400), 'x'), random);
    const std::string line = indexLine("t", "A " + words, {"VK_x"});
    REQUIRE(RE2::FullMatch(line, R"(\{"t.amber","t","[ !#-~]{1,255}","VK_x"\},\n)"));
    REQUIRE(exportedLinesOf(line).size() == 1);
    const std::string edited = mangled(line, random);
    REQUIRE((edited == line || exportedLinesOf(edited).empty()));
  }
}

TEST_CASE("Tests of any call graph are valid, make its calls, and give their result", "[corpus]") {
  Random random(45);
  for (int round = 0; round < 100; ++round) {
    const CallGraph shader = randomCallGraph(random);
    Features features = Features::draw(random, false);
    features.set(Feature::Calls);
    Recipe recipe = Recipe::of(shader, features, {}, random.next());
    const Test test = makeTest(makeProgram(recipe));
    INFO(toJson(Seed{shader}) << " " << describe(recipe));
    REQUIRE(malformation(test.module).value_or("") == "");
    REQUIRE_FALSE(checkOwnTest(test));
    REQUIRE(CallGraph::of(graphsOf(test.module), 0).calls.size() == shader.calls.size());
    // The reducer takes functions away.
    pinBlockStreams(recipe);
    const std::uint32_t gone = random.below(recipe.functions.size());
    recipe.functions.erase(recipe.functions.begin() + gone);
    recipe.tags.erase(recipe.tags.begin() + gone);
    REQUIRE(malformation(makeTest(makeProgram(recipe)).module).value_or("") == "");
  }
}

TEST_CASE("Calls that double at every level make a test of bounded size", "[corpus]") {
  CallGraph shader{std::vector(40, graphOf("e:"))};
  for (std::uint32_t call = 0; call < 2 * 39; ++call)
    shader.calls.push_back({call / 2, 0, call / 2 + 1});
  CHECK(makeTest(makeProgram(Recipe::of(shader, {Feature::Calls}, {}, 0))).stride < 10'000);
}

TEST_CASE("A seed's line is read back, and a mangled one is refused or testable",
          "[corpus][fuzz]") {
  Random random(46);
  int refused = 0;
  for (int round = 0; round < 1000; ++round) {
    const std::string line = toJson(Seed{randomCallGraph(random), "a\"b.spv:main"});
    std::istringstream whole(line);
    importStream(whole, "in", [&](const Imported& one) { REQUIRE(toJson(one.seed()) == line); });
    std::istringstream damaged(mangled(line, random));
    const auto use = [](const Imported& one) {
      if (clearlyValid(one.graph))
        makeProgram(Recipe::of(one.seed().shader, {Feature::Calls}, {}, 0));
    };
    refused += errorFrom([&] { importStream(damaged, "in", use); }).empty() ? 0 : 1;
  }
  CHECK((refused > 100 && refused < 1000));
}

TEST_CASE("Distilling keeps what is rare: real shaders, other sizes, and the largest", "[corpus]") {
  std::vector<Seed> seeds;
  for (const Graph& graph : generate(where("Valid"), 12, 3000))
    seeds.push_back({CallGraph::of(graph)});
  const std::size_t pool = seeds.size();
  // Rows of blocks have no trait to recommend them.
  for (const BlockId size : {1U, 2U, 11U, 12U, 13U, 50U, 200U, 201U}) {
    Graph row{0, std::vector<Block>(size)};
    for (BlockId id = 0; id + 1 < size; ++id) row[id].succ = {id + 1};
    seeds.push_back({CallGraph::of(row), size / 10 == 1 ? "real.spv:f" : ""});
  }
  CHECK(distil(seeds).back() == seeds.size() - 1);
  const std::vector<std::size_t> kept = distil(seeds, 500);
  CHECK(kept.size() == 500);
  CHECK(std::ranges::count_if(kept, [&](std::size_t index) { return index >= pool; }) == 8);
}

TEST_CASE("Exported tests pass under Amber", "[corpus][CFGSMITH_AMBER]") {
  const auto amber = optionalSetting("CFGSMITH_AMBER");
  REQUIRE(amber);
  const ScratchFolder folder;
  // Amber by itself cannot enable variable pointers, and lavapipe 22 does not name the extension.
  // It gets early joins wrong.
  const std::string runnable =
      "$(grep -L -e VariablePointerF -e VK_KHR_shader_non_semantic -e early-join o/*.amber | head "
      "-12)";
  const CommandResult result =
      shell(folder, kPool + "20 | cfgsmith corpus export - --out o && VK_ICD_FILENAMES=" +
                        lavapipeTarget().substr(sizeof "vulkan") + " " + *amber + " -d -v 1.1 " +
                        runnable);
  CHECK(contains(result.out, "12 pass, 0 fail"));
}

}  // namespace cfgsmith::test
