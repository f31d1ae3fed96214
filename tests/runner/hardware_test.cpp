// Campaigns on a device that is not a CPU.
#include "tests/runner/fake_gpu.hpp"

namespace cfgsmith::test {

TEST_CASE("A reset is blamed on its culprit alone, and counted once", "[runner]") {
  // On a link, the culprit could be queued behind a test that waits for it.
  for (const bool isLocal : {true, false}) {
    const ScratchFolder folder;
    const std::string night = withFakeGpu(folder, isLocal ? "lose crowd" : "lose slow-reopen") +
                              kPlainNight + "--jobs 4" +
                              (isLocal ? " --target vulkan" : kRunnerTarget);
    const nlohmann::json report = summary(folder, night, 1);
    REQUIRE(report["findings"].size() == 1);
    CHECK((report["findings"][0]["kind"] == "crash" && report["findings"][0]["count"] == 1));
    CHECK((report["runs"] == 40 && countOf(folder, "resets") == 2));
    CHECK((isLocal ? countOf(folder, "losses") >= 4 : countOf(folder, "refusals") >= 3));
    const std::string finding = report["findings"][0]["dir"];
    CHECK(contains(readFile(folder / finding / "test.spvasm"), "OpSwitch"));
  }
}

TEST_CASE("A reset that no test repeats is shown, and is no finding", "[runner]") {
  const ScratchFolder folder;
  const CommandResult night = shell(
      folder, withFakeGpu(folder, "lose crowd once") + kPlainNight + "--jobs 4 --target vulkan");
  CHECK((night.status == 0 && countOf(folder, "resets") == 1));
  CHECK(contains(night.err, " 1 inconclusive: a lost device that did not recur"));
  CHECK(contains(night.err, "passed alone after a device reset"));
}

TEST_CASE("A culprit is filed even if proving it retires the device", "[runner]") {
  const ScratchFolder folder;
  const std::string night = kPlainNight + "--jobs 2 --target vulkan --device-losses 2";
  CHECK(summary(folder, withFakeGpu(folder, "lose") + night, 4)["findings"].size() == 1);
  CHECK(countOf(folder, "resets") == 2);
}

TEST_CASE("A device that does not reopen was not tested, and blames no test", "[runner]") {
  const ScratchFolder folder;
  const nlohmann::json report = summary(
      folder,
      withFakeGpu(folder, "lose no-reopen") + kPlainNight + "--target vulkan --reconnect 200ms", 4);
  CHECK((report["findings"].empty() && !report["untriaged"].empty()));
  CHECK(contains(report["problems"][0]["what"].get<std::string>(), "did not come back"));
}

TEST_CASE("A test that stalls the device is a hang, and its process is ended", "[runner]") {
  const ScratchFolder folder;
  const nlohmann::json report = summary(
      folder, withFakeGpu(folder, "stall") + kPlainNight + "--timeout 200ms --target vulkan", 1);
  REQUIRE(report["findings"].size() == 1);
  CHECK(report["findings"][0]["kind"] == "hang");
  CHECK(shell(folder, "test $(wc -l <stalled) = 2 && ! kill -0 $(cat stalled)").status == 0);
}

TEST_CASE("Hardware compiles a test with an endless loop, and does not run it", "[runner]") {
  const ScratchFolder folder;
  const std::string replay = "cfgsmith replay --target vulkan " +
                             sourcePath("corpus/regressions/lavapipe-endless-loop-in-arm").string();
  const CommandResult result = shell(folder, withFakeGpu(folder, "") + replay);
  CHECK((contains(result.out, "only compiled") && countOf(folder, "runs") == 0));
}

TEST_CASE("A device that fails to open leaves the others to be tested", "[runner]") {
  const ScratchFolder folder;
  const nlohmann::json report =
      summary(folder,
              withFakeGpu(folder, "no-open") + "VK_ICD_FILENAMES=fake.json:" + lavapipeManifest() +
                  " " + kPlainNight + "--target vulkan",
              4);
  CHECK((report["runs"] == 40 && report["problems"].size() == 1));
}

TEST_CASE("A device is opened as its kind requires", "[runner]") {
  for (const std::string habit : {"compute-only", "portability"}) {
    const ScratchFolder folder;
    CHECK(summary(folder, withFakeGpu(folder, habit) + kPlainNight + kRunnerTarget, 0)["runs"] ==
          40);
    const std::string log = readFile(folder / "log");
    CHECK(contains(log, "robust 1, AMD's cache 0"));
    CHECK(contains(log, "render pass") == (habit != "compute-only"));
  }
}

}  // namespace cfgsmith::test
