#include "corpus/store.hpp"
#include "harness/report/report.hpp"
#include "harness/triage/grouping.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

Finding wrongResult(const char* notation, const Features& features = {}) {
  const Case source{Recipe::of(graphOf(notation), features, {}, 0)};
  return {"vulkan:a'b.json",
          "<b>1</b>",
          false,
          source,
          {makeTest(makeProgram(source.recipe))},
          {FaultKind::WrongResult, "", true, "'); DROP TABLE groups; <script>alert(1)</script>"},
          {CaseTags::of(source), CaseTags::of(source), Trigger::Extent::Partial}};
}

void add(Store& store, const Finding& finding) {
  Group group = Group::of(finding, true);
  group.count = 1;
  fileGroup(store, group, finding);
  store.commit();
}

const char* const kLoop = "e:h h:c/Lm,c c:h,m m:";
const char* const kLoopWithSelection = "e:h h:s/Lm,c s:a,n/Sn a:n n:c c:h,m m:";

}  // namespace

TEST_CASE("Alike findings share a group, filed under the smallest", "[corpus]") {
  const ScratchFolder folder;
  {
    Store store(folder.path(), Store::Access::Write);
    for (const char* notation : {kLoopWithSelection, "e:m,a/Wm a: m:", kLoop, kLoopWithSelection})
      add(store, wrongResult(notation));
    CHECK(contains(errorFrom([&] { Store(folder.path(), Store::Access::Write); }),
                   "another campaign"));
  }
  const Store reopened(folder.path(), Store::Access::Read);
  REQUIRE(reopened.state.groups.size() == 2);
  const Group& loops = reopened.state.groups[1];
  CHECK(loops.count == 3);
  CHECK(loops.fault.message == wrongResult(kLoop).fault.message);
  CHECK(Finding::load(reopened.folderOf(loops)).graph() == graphOf(kLoop));
  CHECK(findingFolders(folder.path()).size() == 2);
  for (const std::string& report : {htmlReport(reopened), junitReport(reopened)}) {
    CHECK(contains(report, "&lt;script"));
    CHECK_FALSE(contains(report, "<script>alert"));
  }
}

TEST_CASE("Findings that share a graph are each exported, and repeats once", "[corpus]") {
  const ScratchFolder folder;
  createFolder(folder / "in");
  wrongResult(kLoop).save(folder / "in/plain", "");
  wrongResult(kLoop).save(folder / "in/again", "");
  wrongResult(kLoop, {Feature::Phi}).save(folder / "in/phi", "");
  writeFile(folder / "bare.jsonl", toJson(graphOf(kLoop)) + "\n" + toJson(graphOf(kLoop)));
  const CommandResult result = shell(folder,
                                     "cfgsmith corpus export bare.jsonl in --out cts && "
                                     "ls cts/*.amber | wc -l && wc -l < cts/index.txt");
  CHECK(result.out == "3\n3\n");
  CHECK(shell(folder,
              "cd in/phi && cfgsmith corpus export graph.json --out cts && grep -l OpPhi "
              "cts/*-*-*-*-*.amber | wc -l")
            .out == "1\n");
}

TEST_CASE("A campaign in format 1 opens whole, before and after its upgrade", "[corpus]") {
  const ScratchFolder folder;
  copy(sourcePath("tests/fixtures/campaign-format-1"), folder / "o",
       std::filesystem::copy_options::recursive);
  const std::string released = readFile(folder / "o/campaign.sqlite");
  const std::string summary = jsonSummary(Store(folder / "o", Store::Access::Read), true);
  CHECK(readFile(folder / "o/campaign.sqlite") == released);
  Store(folder / "o", Store::Access::Write).commit();
  const Store store(folder / "o", Store::Access::Read);
  CHECK(jsonSummary(store, true) == summary);
  CHECK((store.state.totals.graphs == 300 && store.state.streams.begin()->second.done == 300));
  CHECK(store.state.seed == 1U);
  CHECK(Conclusion::of(store.state).problems.empty());
  REQUIRE(store.state.groups.size() == 5);
  for (const Group& group : store.state.groups) {
    const Finding finding = Finding::load(store.folderOf(group));
    CHECK(finding.graph().size() == group.blocks);
    CHECK(finding.trigger.needed == group.trigger.needed);
    CHECK(group.target.product == "vulkan@llvmpipe");
  }
}

TEST_CASE("A stored tag that is unknown is refused, not read as none", "[corpus]") {
  const ScratchFolder folder;
  wrongResult(kLoop).save(folder / "one", "");
  std::string record = readFile(folder / "one/finding.json");
  writeFile(folder / "one/finding.json", record.replace(record.find("[\"loop\""), 7, "[\"lopp\""));
  CHECK(contains(errorFrom([&] { Finding::load(folder / "one"); }), "'lopp' is not a trait"));
  CHECK(contains(errorFrom([] { traitsNamed({"lopp"}); }), "'lopp' is not a trait"));
}

TEST_CASE("A finding's folder is left alone once someone has touched it", "[corpus]") {
  const ScratchFolder folder;
  for (const char* name : {"clean", "noted", "edited"})
    wrongResult(kLoop).save(folder / name, "ours");
  writeFile(folder / "noted/notes.txt", "mine");
  writeFile(folder / "edited/README.txt", "mine");
  for (const char* name : {"clean", "noted", "edited"}) {
    wrongResult(kLoop).save(folder / name, "ours again");
    removeIfUntouched(folder / name);
  }
  CHECK_FALSE(exists(folder / "clean"));
  CHECK(readFile(folder / "noted/notes.txt") == "mine");
  CHECK(readFile(folder / "edited/README.txt") == "mine");
}

TEST_CASE("New evidence replaces the old, and never a file of someone else's", "[corpus]") {
  const ScratchFolder folder;
  Finding finding = wrongResult(kLoop);
  finding.evidence.files = {{"stack.txt", "old"}};
  finding.save(folder / "one", "");
  writeFile(folder / "one/message.txt", "mine");
  finding.evidence.files = {{"message.txt", "ours"}, {"output.spvasm", "ours"}};
  finding.save(folder / "one", "");
  CHECK(readFile(folder / "one/message.txt") == "mine");
  CHECK_FALSE(exists(folder / "one/stack.txt"));
  CHECK(Finding::load(folder / "one").evidence.files ==
        decltype(Evidence::files){{"output.spvasm", "ours"}});
}

TEST_CASE("A damaged database is refused by name", "[corpus]") {
  const ScratchFolder folder;
  std::string bytes = readFile(sourcePath("tests/fixtures/campaign-format-1/campaign.sqlite"));
  const auto error = [&](const std::string& contents) {
    writeFile(folder / "campaign.sqlite", contents);
    return errorFrom([&] { Store(folder.path(), Store::Access::Read); });
  };
  CHECK(contains(error(bytes.substr(0, 5000)), "campaign.sqlite: "));
  CHECK(contains(error(bytes.replace(bytes.find("found_after"), 5, "FOUNX")), "campaign.sqlite: "));
  // The low byte of user_version.
  bytes[63] = 3;
  CHECK(contains(error(bytes), "it is in format 3"));
}

TEST_CASE("Mangled findings are refused or read, never fatal", "[corpus][fuzz]") {
  const ScratchFolder folder;
  wrongResult(kLoop).save(folder / "one", "");
  const std::string record = readFile(folder / "one/finding.json");
  Random random(19);
  int refused = 0;
  for (int round = 0; round < 500; ++round) {
    writeFile(folder / "one/finding.json", mangled(record, random));
    refused += errorFrom([&] { Finding::load(folder / "one"); }).empty() ? 0 : 1;
  }
  CHECK(refused > 50);
  nlohmann::json inexact = nlohmann::json::parse(record);
  inexact["longestPath"] = 2.5;
  writeFile(folder / "one/finding.json", inexact.dump());
  CHECK(contains(errorFrom([&] { Finding::load(folder / "one"); }), "2.5 is not written as"));
}

}  // namespace cfgsmith::test
