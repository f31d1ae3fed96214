#include "alloy/model_file.hpp"
#include "alloy/instance_xml.hpp"
#include "tests/alloy/models.hpp"
#include "tests/alloy/random_model.hpp"

namespace cfgsmith::test {

TEST_CASE("Commands honour their scopes", "[alloy]") {
  // A chain, a fork, and the fork with an edge between its arms in either direction.
  CHECK(instances(sketchText(), "0").size() == 4);
  CHECK(instances(sketchText(), "upToThree").size() == 6);
  CHECK(instances(sketchText(), "narrow").size() == 1);
  CHECK(instances(sketchText(), "SomethingReturns").empty());
  CHECK(instances(sketchText(), "OneReturn") == std::vector{graphOf("e:a,b a: b:")});
  CHECK(instances("\xEF\xBB\xBF" + edited(sketchText(), "\n", "\r\n"), "0").size() == 4);
}

TEST_CASE("Edits to facts, functions and signatures take effect", "[alloy]") {
  CHECK(instances(sketchText() + "fact { all b: Block | lone b.targets }", "0").size() == 1);
  CHECK(instances(edited(sketchText(), "{ a.edges }", "{ a.~edges }"), "OneReturn").empty());
  CHECK(instances(edited(sketchText(), "sig LoopHeader", "some sig LoopHeader"), "0").empty());
  CHECK(instances(edited(sketchText(), "EntryBlock.*(edges + merge + continue)",
                         "EntryBlock + EntryBlock.edges"),
                  "0")
            .size() == 3);
}

TEST_CASE("A file can open its neighbour", "[alloy]") {
  const ScratchFolder folder;
  writeFile(folder / "base.als", sketchText());
  CHECK(instances("open base as b\nrun { b/Tidy && one EntryBlock.targets } for exactly 3 Block",
                  "0", 1000, folder)
            .size() == 1);
}

TEST_CASE("A module's name says where the paths of those that it opens start", "[alloy]") {
  const ScratchFolder folder;
  create_directories(folder / "models");
  create_directories(folder / "shaders");
  writeFile(folder / "models/base.als", sketchText());
  writeFile(folder / "shaders/one.als", "module shaders/one\nopen models/base\nrun Tidy for 1");
  CHECK(alloy::ModelFile(folder / "shaders/one.als").commands().size() == 1);
}

TEST_CASE("What a file cannot mean here is refused with its place", "[alloy]") {
  const auto error = [](const std::string& text) {
    return errorFrom([&] { instances(text, "0"); });
  };
  CHECK(contains(error(edited(sketchText(), "continue: Block", "continue: lone Block")),
                 "7:53: a new type for the field continue"));
  CHECK(contains(error(edited(sketchText(), "util/relation", "util/natural")),
                 "2:1: the module util/natural is outside"));
  CHECK(contains(error(edited(sketchText(), "{ a.edges }", "{ a.edges.targets }")),
                 "the recursion in targets"));
  CHECK(contains(
      error(edited(sketchText(), "fact { HeaderBlock = SelectionHeader + LoopHeader }", "")),
      "no fact 'HeaderBlock ="));
  CHECK(contains(error(sketchText() + "pred Unused { Missing }"), "unknown name 'Missing'"));
  CHECK(contains(error(sketchText() + "/* "), "never closed"));
}

TEST_CASE("Mangled files are refused or read, never fatal", "[alloy][fuzz]") {
  const ScratchFolder folder;
  writeFile(folder / "sketch.als", sketchText());
  Random random(9);
  int accepted = 0;
  for (int round = 0; round < 4000; ++round) {
    writeFile(folder / "m.als",
              mangled(round % 4 == 0 ? RandomModel(random.next()).text() : sketchText(), random));
    const auto read = [&] {
      alloy::ModelFile model(folder / "m.als");
      for (const alloy::Command& command : model.commands())
        std::ignore = model.request(command).constraint.satisfiedBy(graphOf("e:a,b a: b:"));
    };
    accepted += errorFrom(read).empty() ? 1 : 0;
  }
  REQUIRE(accepted > 100);
}

TEST_CASE("XML round-trips any graph", "[alloy]") {
  Random random(10);
  for (int round = 0; round < 200; ++round) {
    const Graph graph = randomGraph(random.between(1, 20), random);
    REQUIRE(alloy::graphFromXml(alloy::toXml(graph), "in") == graph);
  }
}

TEST_CASE("Instances that Alloy wrote are read", "[alloy][CFGSMITH_REFERENCE]") {
  for (const char* name : {"data/instance-alloy4.xml", "data/instance-alloy6.xml"}) {
    const Graph graph = alloy::graphFromXml(readFile(*referenceFile(name)), name);
    CHECK(graph.size() == 8);
    CHECK(where(kDefaultFormula).satisfiedBy(graph));
  }
}

}  // namespace cfgsmith::test
