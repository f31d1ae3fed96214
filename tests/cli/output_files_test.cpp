#include <map>

#include "tests/helpers.hpp"

namespace cfgsmith::test {
namespace {

// A scratch folder with `five` graphs and `two` others, where commands write to `o`.
class Workspace {
 public:
  Workspace() {
    std::string five;
    for (const char* graph : {"e:", "e:a a:", "e:a,m/Sm a:m m:", "e:m/Wm m:", "e:a a:b b:"})
      five += toJson(graphOf(graph)) + "\n";
    writeFile(folder_ / "five", five);
    writeFile(folder_ / "two", toJson(graphOf("e:h h:c/Lm,c c:h,m m:")) + "\n" +
                                   toJson(graphOf("e:a,b/Sm a:m b:m m:")) + "\n");
  }

  // Returns the standard output of a command that must end with `status`.
  std::string run(const std::string& command, int status = 0) {
    last_ = shell(folder_, command);
    INFO(command << "\n" << last_.err);
    REQUIRE(last_.status == status);
    return last_.out;
  }

  void checkChangesNothing(const std::string& command, int status, const std::string& message) {
    const auto before = output();
    run(command, status);
    INFO(command << "\n" << last_.err);
    CHECK(contains(last_.err, message));
    CHECK(output() == before);
  }

  [[nodiscard]] std::map<std::string, std::string> output() const {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder_ / "o"))
      files[entry.path().filename()] = entry.is_regular_file() ? readFile(entry) : "";
    return files;
  }

 private:
  ScratchFolder folder_;
  CommandResult last_{};
};

const std::string kNotOurs = "in the way, and this version of cfgsmith did not write it";

}  // namespace

TEST_CASE("emit replaces its earlier output in every format, but not once edited", "[cli]") {
  for (const std::string format :
       {"skeleton", "spv", "spvasm", "amber", "dot", "svg", "alloy-xml", "json"}) {
    Workspace space;
    const std::string emit = "cfgsmith emit --out o --as " + format;
    space.run(emit + " two");
    const auto fresh = space.output();
    space.run(emit + " two && " + emit + " five && " + emit + " two");
    CHECK((fresh.size() == 2 && space.output() == fresh));
    if (format == "dot") {
      space.run("dot -Tcanon o/*");
    } else if (format != "svg") {
      CHECK(space.run("cfgsmith check --json --rules spirv o | grep -c '\"valid\":true'") == "2\n");
    }
    // In JSON this leaves a well-formed graph with another entry.
    space.run("printf 1 | dd of=$(echo o/graph_000001.*) bs=1 seek=9 conv=notrunc");
    space.checkChangesNothing(emit + " five", 2, kNotOurs);
  }
}

TEST_CASE("emit leaves other names, other endings and hard links alone", "[cli]") {
  Workspace space;
  space.run(
      "cfgsmith emit five --as amber --out o && cfgsmith emit five --as spv --out o && "
      "touch o/{notes,graph_3.spv,graph_0000003.spv,graph_000003.spv.bak,other_000003.spv} && "
      "ln o/graph_000000.spv link && cp link copy && cfgsmith emit two --as spv --out o && "
      "cmp link copy");
  CHECK(space.output().size() == 5 + 5 + 2);
}

TEST_CASE("emit changes nothing if a file that is not its own is in the way", "[cli]") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"echo mine > $f", kNotOurs},
      {"touch $f", kNotOurs},
      {"head -1 five > $f", kNotOurs},
      {"cp o/graph_000000.json $f", kNotOurs},
      {"ln -s ../five $f", "in the way, and it is a symbolic link"},
      {"ln -s ../absent $f", "in the way, and it is a symbolic link"},
      {"mkdir $f", "in the way, and it is not a regular file"},
      {"mkfifo $f", "in the way, and it is not a regular file"},
      {"cfgsmith emit five --as json --out o && chmod a-w $f",
       "in the way, and it is write-protected"}};
  for (const auto& [setUp, cause] : cases) {
    Workspace space;
    space.run("cfgsmith emit two --as json --out o && f=o/graph_000003.json && " + setUp);
    for (const std::string input : {"five", "two"}) {
      space.checkChangesNothing("cfgsmith emit --as json --out o " + input, 2,
                                "o/graph_000003.json: " + cause);
    }
  }
}

TEST_CASE("emit never replaces its input, however it is reached", "[cli]") {
  Workspace space;
  space.run(
      "cfgsmith emit five --as spv --out o && ln -s o/graph_000004.spv soft && "
      "ln o/graph_000004.spv hard && ln -s o folder");
  for (const std::string input :
       {"o/graph_000004.spv", "o", "folder", "soft", "hard", "- < o/graph_000004.spv"}) {
    space.checkChangesNothing("cfgsmith emit --as skeleton --out o two " + input, 2,
                              ".spv: in the way, and it is an input of this run");
  }
}

TEST_CASE("emit does not read what it has just written", "[cli]") {
  Workspace space;
  space.run("mkdir o && cp two o/two.jsonl && cfgsmith emit five o --as spv --out o");
  CHECK(space.output().size() == 1 + 5 + 2);
  space.run("rm -r o && cfgsmith emit five o/graph_000000.spv --as spv --out o", 2);
  CHECK(space.output().size() == 5);
}

TEST_CASE("A failed or interrupted emit keeps the earlier output", "[cli]") {
  Workspace space;
  space.run("cfgsmith emit five --as amber --out o && echo '{' > bad");
  const std::string emit = "cfgsmith emit --as amber --out o ";
  space.checkChangesNothing(emit + "missing", 2, "keeps its earlier files");
  space.checkChangesNothing(emit + "two bad", 2, "keeps its earlier files");
  space.checkChangesNothing(emit + "- < /dev/null", 2, "nothing to write");
  space.checkChangesNothing("echo '" + toJson(graphOf("e:a,b a: b:")) + "' | " + emit + "-", 1,
                            "nothing to write");
  space.checkChangesNothing(emit + "two --path 0,1,2,3", 2, "cfgsmith: ");
  space.checkChangesNothing("trap '' XFSZ; ulimit -f 1; " + emit + "two", 2, "cannot write");
  // Opening the pipe waits until emit has got through `two`.
  space.checkChangesNothing(
      "mkfifo pipe; " + emit + "two pipe & exec 3> pipe; kill -KILL $!; wait $!", 137, "");
}

TEST_CASE("emit keeps a file that is edited while it runs", "[cli]") {
  Workspace space;
  space.run("cfgsmith emit five --as amber --out o && mkfifo pipe");
  auto expected = space.output();
  expected["graph_000001.amber"] = "mine\n";
  space.run(
      "cfgsmith emit two pipe --as amber --out o & exec 3> pipe; sleep 0.02; "
      "echo mine > o/graph_000001.amber; exec 3>&-; wait $!",
      2);
  CHECK(space.output() == expected);
}

TEST_CASE("Exports add up, and the index lists the tests that are there", "[cli]") {
  Workspace space;
  const std::string listed = "diff <(cut -d'\"' -f2 o/index.txt) <(ls -A o | grep -v index.txt)";
  space.run("cfgsmith corpus export five --out o && cfgsmith corpus export two --out o");
  CHECK(space.output().size() == 5 + 2 + 1);
  space.run(listed);
  space.checkChangesNothing("cfgsmith corpus export two --out o", 0, "Wrote 2 tests");
  space.checkChangesNothing("cfgsmith corpus export missing --out o", 2, "cannot read");
  space.checkChangesNothing("cfgsmith corpus export - --out o < /dev/null", 0, "unchanged");
  space.run("rm o/cfg-1-* && cfgsmith corpus export two --out o && " + listed);
  space.run(
      "rm -r o; cfgsmith corpus export five --out o & cfgsmith corpus export two --out o; "
      "wait $! && " +
      listed);
}

TEST_CASE("Export changes nothing if the index or a test is not its own", "[cli]") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"(echo '{"a.amber","a","Mine"},' >> o/index.txt)", "index.txt: " + kNotOurs},
      {"sed -i s/Structured/My/ o/index.txt", "index.txt: " + kNotOurs},
      {"sort -r -o o/index.txt o/index.txt", "index.txt: " + kNotOurs},
      {": > o/index.txt", "index.txt: " + kNotOurs},
      {"mv o/index.txt . && ln -s ../index.txt o", "index.txt: in the way, and it is a symbolic"},
      {"sed -i '2i # Mine' o/*.amber", ".amber: " + kNotOurs}};
  for (const auto& [edit, message] : cases) {
    Workspace space;
    space.run("cfgsmith corpus export two --out o && " + edit);
    space.checkChangesNothing("cfgsmith corpus export five two --out o", 2, message);
  }
  Workspace space;
  space.run("cfgsmith corpus export two --out o");
  space.checkChangesNothing("cfgsmith corpus export five two o --out o", 2, "an input of this run");
}

}  // namespace cfgsmith::test
