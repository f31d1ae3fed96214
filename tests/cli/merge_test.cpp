#include <fmt/core.h>

#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

const std::string kMergeAll = "cfgsmith merge --json night/* --out night/all";

// Returns its failures.
int runShard(const ScratchFolder& folder, int shard, int count) {
  writeTool(folder, "! has OpSwitch || { echo 'error: no switches'; exit 1; }");
  const std::string command = fmt::format(
      "cfgsmith fuzz --json --seed 1 --blocks 5 --features none --out night/s{0} "
      "--shard {0}/2 --count {1}",
      shard, count);
  return summary(folder, command + kToolTarget, 1)["findings"].at(0)["count"];
}

}  // namespace

TEST_CASE("A merge can be rerun, and follows shards that have gone on", "[cli]") {
  const ScratchFolder folder;
  const int failures = runShard(folder, 0, 20) + runShard(folder, 1, 20);
  for (const std::string& command :
       {kMergeAll, kMergeAll,
        std::string("cfgsmith merge --json night/s1/ night/s1 --out night/all")}) {
    const nlohmann::json merged = summary(folder, command, 1);
    CHECK((merged["graphs"] == 20 && merged["findings"].size() == 1));
    CHECK(merged["findings"][0]["count"] == failures);
  }
  const int more = runShard(folder, 0, 30) + runShard(folder, 1, 30);
  const nlohmann::json merged = summary(folder, kMergeAll, 1);
  CHECK((merged["graphs"] == 30 && merged["findings"][0]["count"] == more));
}

TEST_CASE("What an earlier merge did does not spoil a later one", "[cli]") {
  const ScratchFolder folder;
  runShard(folder, 0, 20);
  runShard(folder, 1, 20);
  CHECK(shell(folder, "cfgsmith merge x --out x").status == 2);
  CHECK(shell(folder, "cfgsmith merge typo --out y").status == 4);
  const std::string both = "cfgsmith merge --json night/s0 night/s1 --out y";
  CHECK(summary(folder, both, 1)["graphs"] == 20);
  CHECK(summary(folder, "rm -r y/findings/*; " + both, 1)["findings"].size() == 1);
  CHECK(summary(folder, "cfgsmith merge --json night/s0 y night/s1 --out z", 1)["graphs"] == 20);
}

TEST_CASE("A merge names each version that its shards had of a target", "[cli]") {
  const ScratchFolder folder;
  for (const int shard : {0, 1}) {
    script(folder, "opt",
           fmt::format(
               R"([ "$1" != --version ] || exec echo SPIRV-Tools v202{}.9; exec spirv-opt "$@")",
               shard));
    CHECK(shell(folder, fmt::format("cfgsmith fuzz --seed 1 --blocks 2 --count 4 --shard {0}/2 "
                                    "--out night/s{0} --target spirv-opt:./opt",
                                    shard))
              .status == 0);
  }
  for (int round = 0; round < 2; ++round) {
    CHECK(summary(folder, kMergeAll, 0)["versions"]["targets"].front() ==
          "SPIRV-Tools v2020.9; SPIRV-Tools v2021.9");
  }
}

TEST_CASE("A merge names a damaged shard and goes on", "[cli]") {
  const ScratchFolder folder;
  runShard(folder, 0, 20);
  runShard(folder, 1, 20);
  shell(folder, "cp -r night/s0 whole");
  for (const std::string damage : {"rm -r findings/*", "echo { >findings/*/finding.json",
                                   "truncate -s 5000 campaign.sqlite"}) {
    shell(folder, "rm -rf night/all; cd night/s0; " + damage);
    const nlohmann::json merged = summary(folder, kMergeAll, 4);
    CHECK(contains(merged["problems"][0].dump(), "night/s0"));
    CHECK((merged["findings"].size() == 1 && merged["graphs"] >= 10));
    shell(folder, "rm -r night/s0; cp -r whole night/s0");
    CHECK(summary(folder, kMergeAll, 1)["graphs"] == 20);
  }
}

TEST_CASE("The Slurm example asks for what it uses, and passes it on to srun", "[cli]") {
  const ScratchFolder folder;
  const std::string example = sourcePath("examples/nightly.sbatch");
  const std::string text = readFile(example);
  // sbatch reads no directive after the first command.
  for (const std::string option : {"gres=gpu", "cpus-per-task=", "time=", "mem-per-cpu="})
    CHECK(text.find("#SBATCH --" + option) < text.find("set -e"));
  script(folder, "srun",
         R"(echo "$@" >asked; while [ "$1" != cfgsmith ]; do shift; done; exec "$@")");
  const std::string task =
      "PATH=$PWD:$PATH SLURM_CPUS_PER_TASK=3 SLURM_ARRAY_TASK_ID=1 SLURM_ARRAY_TASK_COUNT=2 bash " +
      example + " night --count 4 --target ";
  CHECK(shell(folder, task + "'command:true {}'").status == 0);
  CHECK(
      readFile(folder / "asked")
          .starts_with("--cpus-per-task=3 cfgsmith fuzz --out night/shard-1 --shard 1/2 --jobs 3"));
  CHECK(shell(folder, task + "'command:false {}'").status == 4);
}

}  // namespace cfgsmith::test
