#include "harness/triage/known_issues.hpp"

#include "support/text.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

constexpr const char* kLavapipe = "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6";

Finding bugOn(const std::string& target, const char* version, const std::string& shape,
              const Fault& fault = {FaultKind::WrongResult, "", true}) {
  const CaseTags tags = CaseTags::named(commaSeparated({shape}));
  Finding finding{target, version, false, {Recipe::of(graphOf("e:"), {}, {}, 0)}};
  finding.fault = fault;
  finding.trigger = {tags, tags | CaseTags::named({"two-roles"}), Trigger::Extent::Complete};
  return finding;
}

bool silences(const std::string& lines, const Finding& finding) {
  return KnownIssues(lines, "known").silences(Group::of(finding, true));
}

}  // namespace

TEST_CASE("A finding's line silences its bug on its own target, and nothing else", "[harness]") {
  const Fault unknown{FaultKind::RejectsValid, "The driver returned ErrorUnknown", true};
  const std::vector<Finding> bugs{
      bugOn("vulkan", kLavapipe, "loop"),
      bugOn("vulkan", kLavapipe, "loop, phi"),
      bugOn("vulkan", kLavapipe, "loop, two-roles"),
      bugOn("vulkan", kLavapipe, ""),
      bugOn("vulkan", "SwiftShader Device (Subzero), driver 0x1", "loop"),
      bugOn("vulkan", kLavapipe, "loop", unknown),
      bugOn("vulkan", kLavapipe, "switch", unknown),
      bugOn(R"(command:./a "{}" \ # x)", "", "loop"),
      bugOn("command:./b\n{}", "", "loop")};
  for (const Finding& bug : bugs) {
    for (const Finding& other : bugs) {
      INFO(KnownIssues::lineFor(bug) << " on " << KnownIssues::lineFor(other));
      CHECK(silences(KnownIssues::lineFor(bug), other) == (&bug == &other));
    }
  }
  CHECK(
      silences(KnownIssues::lineFor(bugs[0]),
               bugOn("vulkan:/new.json", "llvmpipe (LLVM 23.1.1, 128 bits), Mesa 26.2.3", "loop")));
}

TEST_CASE("The line of a bug that needs more than its tags spares one that does not", "[harness]") {
  const Finding everyLoop = bugOn("vulkan", kLavapipe, "loop");
  Finding someLoops = everyLoop;
  someLoops.trigger.extent = Trigger::Extent::Partial;
  CHECK(KnownIssues::lineFor(someLoops) == "vulkan@llvmpipe wrong-result shape(loop, ...)");
  CHECK(silences(KnownIssues::lineFor(someLoops), someLoops));
  CHECK_FALSE(silences(KnownIssues::lineFor(someLoops), everyLoop));

  Finding usersLoop = everyLoop;
  usersLoop.isGenerated = false;
  usersLoop.trigger = Trigger::unmeasured(everyLoop.trigger.needed);
  CHECK(silences(KnownIssues::lineFor(usersLoop), usersLoop));
  CHECK_FALSE(silences(KnownIssues::lineFor(usersLoop), everyLoop));
}

TEST_CASE("Lines in format 1 keep their meaning", "[harness]") {
  const Finding counted = bugOn("vulkan:/a.json#1", kLavapipe, "loop, phi, counted-loops");
  for (const char* lines :
       {"vulkan wrong-result loop, counted-loops", "* wrong-result", "vulkan:/a.json wrong-result",
        "\xEF\xBB\xBF# filed\r\n\r\n  vulkan\twrong-result loop,two-roles,counted-loops \r\n"})
    CHECK(silences(lines, counted));
  for (const char* lines :
       {"vulkan wrong-result loop", "vulkan:/b.json wrong-result", "vulkan crash",
        "vulkan wrong-result loop, counted-loops, values", "spirv-opt wrong-result"})
    CHECK_FALSE(silences(lines, counted));
  CHECK(silences("spirv-opt crash loop-fusion",
                 bugOn("spirv-opt", "", "loop", {FaultKind::Crash, "in the pass loop-fusion"})));
}

TEST_CASE("A mistake in a known-issues file is named, with its line", "[harness]") {
  const auto error = [](const std::string& lines) {
    return errorFrom([&] { KnownIssues(lines, "known"); });
  };
  CHECK(error("\nvulkan crush") ==
        "known:2: 'crush' is not a kind of finding; did you mean crash?");
  for (const char* line : {"vulkan wrong-result swich", "vulkan crash loop, swich",
                           "vulkan hang swich", "vulkan crash shape(swich) Aborted"})
    CHECK(error(line) == "known:1: 'swich' is not a trait, feature or pass; did you mean switch?");
  CHECK(contains(error("vulcan crash"), "did you mean vulkan?"));
  CHECK(contains(error(std::string("v\0u\0", 4)), "UTF-16"));
}

TEST_CASE("Mangled known-issues files are refused or read, never fatal", "[harness][fuzz]") {
  const std::string lines =
      "\"command:./a {}\" crash shape(loop, phi) Aborted: x\nvulkan@llvmpipe hang shape(flaky)\n"
      "* wrong-result loop, -O\n";
  Random random(27);
  int refused = 0;
  for (int round = 0; round < 2000; ++round)
    refused += errorFrom([&] { KnownIssues(mangled(lines, random), "known"); }).empty() ? 0 : 1;
  CHECK((refused > 200 && refused < 1900));
}

}  // namespace cfgsmith::test
