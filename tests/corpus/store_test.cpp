#include "corpus/store.hpp"
#include "harness/report/report.hpp"
#include "harness/triage/known_issues.hpp"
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
          CaseTags::of(source.recipe, {})};
}

void add(Store& store, const Finding& finding) {
  Group group = Group::of(finding, true);
  group.count = 1;
  store.add(finding, group);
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
  REQUIRE(reopened.ledger.groups.size() == 2);
  const Group& loops = reopened.ledger.groups[1];
  CHECK(loops.count == 3);
  CHECK(loops.fault.message == wrongResult(kLoop).fault.message);
  CHECK(Finding::load(reopened.folderOf(loops)).graph() == graphOf(kLoop));
  CHECK(findingFolders(folder.path()).size() == 2);
  for (const std::string& report : {htmlReport(reopened), junitReport(reopened)}) {
    CHECK(contains(report, "&lt;script"));
    CHECK_FALSE(contains(report, "<script"));
  }
}

TEST_CASE("Shapes that differ only in how a branch is written are one bug", "[corpus]") {
  const auto explains = [](const std::vector<std::string>& small,
                           const std::vector<std::string>& large) {
    return CaseTags::named(small).value().explain(CaseTags::named(large).value());
  };
  CHECK(explains({"loop", "conditional-exit", "return-in-loop"},
                 {"loop", "selection", "selection-in-loop", "return-in-loop"}));
  CHECK_FALSE(explains({"loop", "conditional-exit", "return-in-loop"},
                       {"loop", "conditional-exit", "values"}));
  CHECK_FALSE(explains({"loop", "conditional-back-edge"}, {"loop", "conditional-exit"}));
}

TEST_CASE("Crashes in several places are one group if they need one unusual shape", "[corpus]") {
  const auto groupsOf =
      [](const std::vector<std::pair<const char*, std::vector<std::string>>>& crashes,
         bool lastIsReduced = true) {
        CampaignState ledger;
        std::vector<std::string> superseded;
        for (const auto& [signature, marks] : crashes) {
          ledger.add({signature,
                      "vulkan",
                      {FaultKind::Crash, signature},
                      CaseTags::named(marks).value(),
                      5,
                      false,
                      lastIsReduced || signature != crashes.back().first},
                     superseded);
        }
        for (const auto& [signature, marks] : crashes)
          CHECK(ledger.groupFor("vulkan", {FaultKind::Crash, signature}, {}) != nullptr);
        return ledger.groups.size();
      };
  const std::vector<std::string> small{"selection", "repeated-target", "equal-labels"};
  const std::vector<std::string> large{"loop", "selection", "repeated-target", "equal-labels"};
  CHECK(groupsOf({{"Aborted: a.so+0x1", large},
                  {"Aborted: a.so+0x2", small},
                  {"Aborted: a.so+0x3", large}}) == 1);
  CHECK(groupsOf({{"Aborted: a.so+0x1", small}, {"Aborted: a.so+0x2", large}}, false) == 2);
  CHECK(groupsOf({{"Aborted: a.so+0x1", small}, {"Bus error: a.so+0x2", large}}) == 2);
  CHECK(groupsOf({{"Aborted: a.c:#: x", small}, {"Aborted: a.c:#: y", large}}) == 2);
  CHECK(groupsOf({{"Aborted: a.so+0x1", {"loop", "selection"}}, {"Aborted: a.so+0x2", large}}) ==
        2);
  CHECK(groupsOf({{"Aborted: a.so+0x1", small}, {"Aborted: a.so+0x2", {"early-join", "phi"}}}) ==
        2);
}

TEST_CASE("A known-issues file silences the groups that it matches", "[corpus]") {
  const ScratchFolder folder;
  Store store(folder.path(), Store::Access::Write);
  add(store, wrongResult(kLoopWithSelection));
  add(store, wrongResult("e:m,a/Wm a: m:"));
  writeFile(folder / "known", "\xEF\xBB\xBF# filed\r\n\r\n" + wrongResult(kLoop).knownIssueLine() +
                                  "\r\nspirv-opt wrong-result\r\n");
  KnownIssues(folder / "known").apply(store.ledger);
  CHECK(store.ledger.groups[0].status() == "known");
  CHECK(store.ledger.newGroups() == 1);
  writeFile(folder / "known", "\nvulkan crush\n");
  CHECK(contains(errorFrom([&] { KnownIssues(folder / "known"); }),
                 "known:2: 'crush' is not a kind of finding; did you mean crash?"));
}

TEST_CASE("Findings that share a graph are each exported, and repeats once", "[corpus]") {
  const ScratchFolder folder;
  createFolder(folder / "in");
  wrongResult(kLoop).save(folder / "in/plain");
  wrongResult(kLoop).save(folder / "in/again");
  wrongResult(kLoop, {Feature::Phi}).save(folder / "in/phi");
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

TEST_CASE("A campaign in format 1 opens whole", "[corpus]") {
  const Store store(sourcePath("tests/fixtures/campaign-format-1"), Store::Access::Read);
  CHECK(store.ledger.totals.graphs == 300);
  CHECK(store.ledger.seed == 1U);
  REQUIRE_FALSE(store.ledger.groups.empty());
  for (const Group& group : store.ledger.groups) {
    const Finding finding = Finding::load(store.folderOf(group));
    CHECK(finding.graph().size() == group.blocks);
    CHECK(finding.marks.text() == group.marks.text());
  }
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
  bytes[63] = 2;
  CHECK(contains(error(bytes), "it is in format 2"));
}

TEST_CASE("Mangled findings are refused or read, never fatal", "[corpus][fuzz]") {
  const ScratchFolder folder;
  wrongResult(kLoop).save(folder / "one");
  const std::string record = readFile(folder / "one/finding.json");
  Random random(19);
  int refused = 0;
  for (int round = 0; round < 500; ++round) {
    writeFile(folder / "one/finding.json", mangled(record, random));
    refused += errorFrom([&] { Finding::load(folder / "one"); }).empty() ? 0 : 1;
  }
  CHECK(refused > 50);
}

}  // namespace cfgsmith::test
