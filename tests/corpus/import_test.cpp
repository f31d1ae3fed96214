#include "corpus/import.hpp"
#include <sstream>
#include "alloy/instance_xml.hpp"
#include "corpus/distil.hpp"
#include "emit/amber.hpp"
#include "emit/skeleton.hpp"
#include "generator/generate.hpp"
#include "generator/statistics.hpp"
#include "model/canonical.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

std::vector<Imported> imported(const std::string& contents) {
  std::istringstream input(contents);
  std::vector<Imported> all;
  importStream(input, "in", [&](Imported one) { all.push_back(std::move(one)); });
  return all;
}

const Graph& sample() {
  static const Graph kGraph = graphOf("e:h h:s/Lm,c s:n,a,b/Wn a:b b:m n:c c:h,m m:");
  return kGraph;
}

// The sample in every format.
std::vector<std::string> forms() {
  const Test test =
      makeTest(makeProgram(Recipe::of(sample(), {Feature::WideLiterals, Feature::Phi}, {4}, 0)));
  Words swapped = test.module;
  for (std::uint32_t& word : swapped) word = __builtin_bswap32(word);
  std::string windows = "\xEF\xBB\xBF";
  for (const char letter : toAmber(test))
    windows += letter == '\n' ? "\r\n" : std::string(1, letter);
  return {toJson(sample()),
          alloy::toXml(sample()),
          std::string(asBytes(test.module)),
          std::string(asBytes(swapped)),
          disassemble(test.module),
          toAmber(test),
          windows};
}

}  // namespace

TEST_CASE("Every format gives the same graph", "[corpus]") {
  for (const std::string& form : forms()) {
    const auto graphs = imported(form);
    REQUIRE(graphs.size() == 1);
    CHECK(canonical(graphs[0].graph) == canonical(sample()));
    CHECK(graphs[0].version.value_or(SpirvVersion{4}).minor == 4);
  }
}

TEST_CASE("A module gives one graph per function, and GLSL in Amber is compiled", "[corpus]") {
  const auto graphs = imported(
      "#!amber\nSHADER compute s GLSL\n#version 450\nshared int n;\nvoid f() { while (n > 0) --n; "
      "}\nvoid main() { f(); }\nEND\n");
  REQUIRE(graphs.size() == 2);
  CHECK(graphs[0].origin == "in:main");
  CHECK(Profile::of(graphs[1].graph).loops == 1);
}

TEST_CASE("VkScript is read too", "[corpus]") {
  const std::string script = "# note\n[compute shader spirv]\n# note\n" +
                             disassemble(skeleton(sample())) + "[test]\ncompute 1 1 1\n";
  CHECK(canonical(imported(script).at(0).graph) == canonical(sample()));
}

TEST_CASE("Damaged modules are refused with the cause", "[corpus]") {
  const auto error = [](const std::string& contents) {
    return errorFrom([&] { imported(contents); });
  };
  const std::string bytes(asBytes(skeleton(sample())));
  CHECK(contains(error(bytes.substr(0, bytes.size() - 4)), "in: the module ends inside function"));
  CHECK(contains(error(bytes.substr(0, 30)), "cut short"));
  CHECK(error("OpCapability Shader\nOpBogus").starts_with("in:2:1: "));
  CHECK(contains(error("<alloy><instance>"), "in:1: not valid XML"));
  CHECK(contains(error("hello"), "not a graph"));
}

TEST_CASE("Mangled files of every format are refused or read, never fatal", "[corpus][fuzz]") {
  Random random(18);
  for (const std::string& form : forms()) {
    int refused = 0;
    for (int round = 0; round < 1500; ++round) {
      const std::string contents = mangled(form, random);
      const auto read = [&] {
        for (const Imported& one : imported(contents))
          std::ignore = check(one.graph, RuleSet::specification());
      };
      refused += errorFrom(read).empty() ? 0 : 1;
    }
    CHECK(refused > 100);
  }
}

TEST_CASE("Distilling keeps the coverage in far fewer graphs", "[corpus]") {
  std::vector<Graph> graphs = generate(where("Valid"), 12, 2000);
  graphs.push_back(graphOf("e:a,b a: b:"));
  Statistics before(RuleSet::model());
  Statistics after(RuleSet::model());
  for (const Graph& graph : graphs) before.add(graph);
  std::vector<Seed> seeds;
  seeds.reserve(graphs.size());
  for (const Graph& graph : graphs) seeds.push_back({CallGraph::of(graph)});
  for (const std::size_t index : distil(seeds)) after.add(graphs[index]);
  CHECK(after.graphs < 150);
  CHECK(after.graphs - after.valid == 1);
  CHECK(std::ranges::count(after.withTrait, 0) == std::ranges::count(before.withTrait, 0));
  CHECK(distil(seeds, 500).size() == 500);
}

}  // namespace cfgsmith::test
