#include "support/fork_server.hpp"

#include <csignal>

#include "emit/test.hpp"
#include "tests/emit/recipes.hpp"

namespace cfgsmith::test {

TEST_CASE("A forked program behaves as a fresh one does", "[harness]") {
  ForkServer server("sh");
  const auto run = [&](const std::string& script) {
    return server.run({"sh", "-c", script}).value();
  };
  const ProcessEnd failed = run("echo out; echo err >&2; exit 7");
  CHECK((failed.output == "out\nerr\n" && failed.exitCode == 7));
  CHECK(run("kill -SEGV $$").signal == SIGSEGV);
  CHECK(run("echo \"[$LD_PRELOAD$LD_BIND_NOW]\"").output == "[]\n");
  CHECK(run("echo $$").output != run("echo $$").output);
  const ProcessEnd wordy = run("seq 500000");
  CHECK(
      (wordy.succeeded() && wordy.output.ends_with("500000\n") && wordy.output.size() < 1'000'000));
  // The server itself may be killed, and that says nothing of the program.
  CHECK_FALSE(server.run({"sh", "-c", "kill -KILL $PPID"}));
  CHECK_FALSE(server.run({"sh", "-c", "true"}));
}

// The newest tools' glslang, if they have one, is a shared library, which is prepared beforehand.
TEST_CASE("A forked glslang writes what a fresh one does", "[harness]") {
  const std::filesystem::path newest = optionalSetting("CFGSMITH_NEW_SPIRV_VAL").value_or("");
  const std::string glslang =
      findProgram(newest.parent_path() / "glslangValidator").value_or("glslangValidator");
  ForkServer server(glslang);
  const ScratchFolder folder;
  Random random(83);
  for (int round = 0; round < 6; ++round) {
    const Test test = makeTest(makeProgram(anyRecipe(random)));
    const std::array names{"in.comp", "in.vert", "in.frag"};
    const std::string source = folder / names[static_cast<std::size_t>(test.stage())];
    writeFile(folder / "in.spv", asBytes(test.module));
    if (shell(folder, "spirv-cross in.spv --vulkan-semantics --output " + source).status != 0)
      continue;
    const std::string output = folder / "out.spv";
    const std::vector<std::string> command{
        glslang, "-V", "--target-env", targetEnvironment(versionOf(test.module)),
        source,  "-o", output};
    const auto resultOf = [&](const ProcessEnd& end) {
      return std::tuple(end.exitCode, end.output, end.succeeded() ? readFile(output) : "");
    };
    const auto fresh = resultOf(runProcess(command, {}));
    std::filesystem::remove(output);
    CHECK((resultOf(server.run(command).value()) == fresh));
  }
}

TEST_CASE("A script is not forked, or run at all, by a fork server", "[harness]") {
  const ScratchFolder folder;
  const std::string path = script(folder, "tool", "touch \"$0.ran\"");
  CHECK_FALSE(ForkServer(path).run({path}));
  CHECK_FALSE(std::filesystem::exists(path + ".ran"));
}

}  // namespace cfgsmith::test
