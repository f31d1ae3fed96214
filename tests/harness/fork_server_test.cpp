#include "support/fork_server.hpp"

#include <csignal>

#include "tests/helpers.hpp"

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

TEST_CASE("A script is not forked, or run at all, by a fork server", "[harness]") {
  const ScratchFolder folder;
  const std::string path = script(folder, "tool", "touch \"$0.ran\"");
  CHECK_FALSE(ForkServer(path).run({path}));
  CHECK_FALSE(std::filesystem::exists(path + ".ran"));
}

}  // namespace cfgsmith::test
