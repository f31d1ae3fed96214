#include "harness/report/filed_finding.hpp"
#include "harness/report/readme.hpp"
#include "harness/report/report.hpp"
#include "tests/report/browser.hpp"

namespace cfgsmith::test {

namespace {

using Texts = std::vector<std::string>;

const std::string kMarkup =
    R"(</textarea></pre>"'><img src=x onerror="window.ran=1"><script>window.ran=1</script> &amp; {{verdict}} é)";

Finding crashIn(const Graph& graph, const std::string& signature) {
  const Case source{Recipe::of(graph, {}, {}, 0)};
  Finding finding{"spirv-opt",
                  "v2",
                  false,
                  source,
                  {makeTest(makeProgram(source.recipe))},
                  {FaultKind::Crash, signature, false, signature},
                  Trigger::unmeasured(CaseTags::of(source))};
  finding.finished = true;
  return finding;
}

Group& fileAs(Store& store, const std::string& name, const Finding& finding) {
  store.state.targets = {{"spirv-opt", {"v2", "b"}},
                         {"spirv-val", {"v3", "b"}},
                         {"vulkan", {"llvmpipe, Mesa 26", "b"}}};
  Group& group = store.state.groups.emplace_back(Group::of(finding, true));
  group.folder = name;
  group.count = 1;
  finding.save(store.folderOf(group), "Read me.");
  return group;
}

// Returns the first of three.
Finding fileLinkedGroups(Store& store) {
  using enum Sighting::Result;
  Finding first = crashIn(graphOf("e:h h:c/Lm,c c:h,m m:"), "first " + kMarkup);
  first.evidence = {
      {"spirv-opt -O test.spv " + kMarkup}, {"Note " + kMarkup}, {{"out #1%?é.txt", "x"}}};
  first.blame = "Blame " + kMarkup;
  first.links = {"b", "gone"};
  first.sightings = {{"vulkan", "llvmpipe, Mesa 26", FailsOtherwise, kMarkup},
                     {"spirv-opt", "v1", Passes, ""},
                     {"tint:" + kMarkup, kMarkup, NotRun, ""}};
  fileAs(store, "a", first);
  Finding second = crashIn(graphOf("e:m,a/Wm a: m:"), "second");
  second.finished = false;
  second.sightings = {{"vulkan", "llvmpipe, Mesa 26", StillFails, ""}};
  fileAs(store, "b", second);
  fileAs(store, "c", crashIn(graphOf("e:"), "third")).standing = Standing::Fixed;
  writeReports(store);
  return first;
}

// Its click's handler shows this once the text is on the clipboard.
void requireCopied(Browser& browser, const std::string& card) {
  browser.evaluate(fmt::format(R"js(window.feedback = new Promise(done => {{
    const button = document.querySelector('{} button');
    new MutationObserver(() => done(button.textContent)).observe(button, {{childList: true}});
  }}); 0)js",
                               card));
  browser.click(card + " button");
  REQUIRE(browser.evaluate("feedback") == "Copied");
}

}  // namespace

TEST_CASE("The JSON and the headline tell of links and sightings, and leave out what is fixed",
          "[cli][report]") {
  const ScratchFolder folder;
  Store store(folder.path(), Store::Access::Write);
  const Finding first = fileLinkedGroups(store);
  CHECK(contains(textSummary(store), "\n2 groups of findings, 2 new. "));
  remove_all(folder / "findings/b");
  const auto report = nlohmann::json::parse(jsonSummary(store, false));
  const nlohmann::json& entry = report["findings"].at(0);
  CHECK(entry["version"] == "v2");
  CHECK(entry["instructions"] == instructionsOf(first.job.test.module).size());
  CHECK(entry["blame"] == first.blame);
  CHECK(entry["links"].get<Texts>() == Texts{"b"});
  CHECK(entry["sightings"].at(0)["result"] == "fails-otherwise");
  CHECK(report["findings"].at(1)["instructions"].is_null());
  CHECK(contains(htmlReport(store), "findings/b/finding.json"));
}

TEST_CASE(
    "The page shows each finding as text, against each target, with links that lead somewhere",
    "[cli][report][CFGSMITH_CHROMIUM]") {
  const ScratchFolder folder;
  Store store(folder / "o", Store::Access::Write);
  const Finding first = fileLinkedGroups(store);
  Browser browser;
  browser.open(folder / "o/report.html");
  CHECK(browser.each("h1, #headline") == Texts{"New findings", "2 groups of findings, 2 new."});
  CHECK(browser.evaluate("window.ran === undefined && document.images.length == 0") == true);
  CHECK(browser.each("#a .blame, #a .commands, #a .note") ==
        Texts{first.blame, first.evidence.commands[0], first.evidence.notes[0]});
  CHECK(browser.each("#a .assembly", "e.textContent") == Texts{disassemble(first.job.test.module)});
  CHECK(browser.each(".group:has(.flow > .warn)", "e.id") == Texts{"b"});
  CHECK(browser.each("#findings tr",
                     "[...e.querySelectorAll('.cell')].map(c => c.innerText.replace(/\\s+/g, ' "
                     "')).join('|')") ==
        Texts{"spirv-opt|spirv-val|tint|llvmpipe",
              "fails passes on another build|not tried|not run|fails otherwise",
              "fails|not tried|not tried|fails", "passes|not tried|not tried|not tried"});

  Names linked;
  for (const std::string& path : browser.each("#a .files a", "decodeURIComponent(e.pathname)"))
    linked.insert(path);
  Names present;
  for (const auto& entry : std::filesystem::directory_iterator(folder / "o/findings/a"))
    present.insert(entry.path());
  CHECK(linked == present);
  CHECK(browser.each("#a .files a", "e.getAttribute('href')").at(0) == "findings/a/README.txt");
  CHECK(browser.each("#a .links a") == Texts{"b"});
  browser.click("#a .links a");
  CHECK(browser.each(":target", "e.id") == Texts{"b"});

  browser.resize(400);
  CHECK(browser.evaluate("document.documentElement.scrollWidth <= innerWidth") == true);
}

TEST_CASE("The page of a campaign in format 1 shows each group, with its picture",
          "[cli][report][CFGSMITH_CHROMIUM]") {
  const ScratchFolder folder;
  copy(sourcePath("tests/fixtures/campaign-format-1"), folder / "o",
       std::filesystem::copy_options::recursive);
  const nlohmann::json findings = summary(folder, "cfgsmith report o --json", 1)["findings"];
  Browser browser;
  browser.open(folder / "o/report.html");
  const std::string page = browser.each("body", "e.innerHTML").at(0);
  for (const nlohmann::json& finding : findings)
    CHECK(contains(page, "cfgsmith replay " + finding["dir"].get<std::string>()));
  for (const char* part : {"Expected path", "<mark>", "Runs per second", "Mesa 22.3.6",
                           "<dt>Began</dt><dd>unknown</dd>"})
    CHECK(contains(page, part));
  CHECK(browser.each(".picture > svg").size() == findings.size());
  CHECK_FALSE(contains(page, " src="));
}

TEST_CASE("One click copies a bug report, from a file and over plain http",
          "[cli][report][CFGSMITH_CHROMIUM]") {
  const ScratchFolder folder;
  Store store(folder / "o", Store::Access::Write);
  fileLinkedGroups(store);
  const auto reportOf = [&](std::size_t group) {
    return bugReportOf(FiledFinding::of(store, store.state.groups[group]).finding.value());
  };
  Browser browser;
  browser.open(folder / "o/report.html");
  requireCopied(browser, "#b");
  CHECK(browser.paste() == reportOf(1));
  browser.openOverHttp(folder / "o/report.html");
  REQUIRE(browser.evaluate("navigator.clipboard === undefined") == true);
  requireCopied(browser, "#a");
  CHECK(browser.paste() == reportOf(0));
}

TEST_CASE("A page of 300 groups has them all, and a huge finding does not swell it",
          "[cli][report][CFGSMITH_CHROMIUM]") {
  const ScratchFolder folder;
  Store store(folder / "o", Store::Access::Write);
  Random random(16);
  for (int index = 0; index < 299; ++index) {
    const Finding finding = crashIn(clearlyValidGraph(6, random), fmt::format("crash {}", index));
    fileAs(store, fmt::format("g{:03}", index), finding);
  }
  Finding huge = crashIn(clearlyValidGraph(500, random), "huge");
  huge.fault.message = std::string(1 << 20, 'x');
  fileAs(store, "huge", huge);
  writeReports(store);
  Browser browser;
  browser.open(folder / "o/report.html");
  CHECK(browser.each(".group button").size() == 300);
  CHECK(browser.each(".picture > svg").size() == 299);
  CHECK(browser.evaluate("document.getElementById('huge').outerHTML.length") < 100'000);
  CHECK(contains(browser.each("#huge .assembly").at(0), "more bytes are in the finding's folder"));
  CHECK(std::ranges::all_of(browser.each(".files a", "decodeURIComponent(e.pathname)"),
                            [](const auto& path) { return std::filesystem::exists(path); }));
  browser.click("#findings a[href='#g298']");
  requireCopied(browser, ":target");
  CHECK(contains(browser.paste(), "crash 298"));
}

}  // namespace cfgsmith::test
