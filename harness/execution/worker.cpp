#include "harness/execution/worker.hpp"

#include <execinfo.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "harness/targets/signature.hpp"
#include "runner/protocol.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

constexpr std::string_view kStageMark = "[cfgsmith] ";
// A worker's exit status when the fault lies in the set-up, not in the target.
constexpr int kSetupFailed = 97;

void reportCrash(int signal) {
  std::array<void*, 24> frames{};
  const int count = backtrace(frames.data(), frames.size());
  backtrace_symbols_fd(frames.data() + 1, count - 1, STDERR_FILENO);
  raise(signal);
}

void prepareWorker() {
  // The campaign has died: take along whatever the target started.
  std::signal(SIGTERM, [](int) { kill(0, SIGKILL); });
  const rlimit noCores{};
  setrlimit(RLIMIT_CORE, &noCores);
  // A cache would skip the compiler under test, and the campaign already fills the cores.
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
  setenv("__GL_SHADER_DISK_CACHE", "0", 1);
  setenv("LP_NUM_THREADS", "1", 0);

  // The first backtrace allocates, so it must not be the one in the handler.
  std::array<void*, 1> warmUp{};
  backtrace(warmUp.data(), 1);
  static std::array<char, 1 << 16> spareStack;
  const stack_t stack{spareStack.data(), 0, spareStack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_handler = reportCrash;
  action.sa_flags = static_cast<int>(SA_ONSTACK | SA_RESETHAND | SA_NODEFER);
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP})
    sigaction(signal, &action, nullptr);
}

}  // namespace

void announceStage(std::string_view stage) {
  std::fputs(fmt::format("{}{}\n", kStageMark, stage).c_str(), stderr);
}

void serve(const std::string& name, const std::filesystem::path& scratch) {
  prepareWorker();
  try {
    const std::unique_ptr<Target> target = makeTarget(name, scratch);
    send(Process::kChannel, Outcome());
    while (const auto job = receive<Job>(Process::kChannel)) {
      // A job with no module asks what the target is.
      if (job->test.module.empty()) {
        send(Process::kChannel, target->describe());
        continue;
      }
      const Outcome outcome = target->run(*job);
      std::fflush(stdout);
      send(Process::kChannel, outcome);
    }
  } catch (const InputError& error) {
    announceStage(error.what());
    _exit(kSetupFailed);
  }
  _exit(0);
}

Worker::Worker(std::string target, WorkerSetup setup)
    : target_(std::move(target)), setup_(std::move(setup)), scratch_(setup_.scratchParent) {}

template <class Reply>
Reply Worker::setUpReply() {
  const Deadline deadline(Seconds(60));
  if (auto reply =
          process_->awaitChannel(deadline) ? receive<Reply>(process_->channel()) : std::nullopt)
    return *reply;
  const ProcessEnd end = process_->finish(deadline);
  retire();
  throw InputError("{}: it did not start: {}", target_, postMortem(end).message);
}

void Worker::start() {
  process_.emplace(std::vector<std::string>{setup_.program, "worker", target_, scratch_.path()});
  started_ = Clock::now();
  setUpReply<Outcome>();
}

Description Worker::description() {
  start();
  send(process_->channel(), Job());
  auto description = setUpReply<Description>();
  description.version = printable(description.version);
  return description;
}

Outcome Worker::run(const Job& job, Seconds timeLimit, const Deadline& stop) {
  // Drivers leak, so no process lives long.
  constexpr double kLifetimeSeconds = 30;
  if (!process_ || secondsSince(started_) > kLifetimeSeconds) start();
  process_->forgetOutput();
  const Clock::time_point sent = Clock::now();
  const Deadline running = stop.orAfter(timeLimit);
  const bool answered = !send(process_->channel(), job) || process_->awaitChannel(running);
  if (auto outcome = answered ? receive<Outcome>(process_->channel()) : std::nullopt) {
    if (outcome->status == Outcome::Status::DeviceLost) retire();
    if (outcome->status != Outcome::Status::Skipped) {
      const Seconds taken = Clock::now() - sent;
      usualTime_ = usualTime_ == Seconds() ? taken : usualTime_ + (taken - usualTime_) / 8;
    }
    return std::move(*outcome);
  }
  const ProcessEnd end = process_->finish(answered ? Deadline(Seconds(10)) : running);
  retire();
  return postMortem(end);
}

Outcome Worker::postMortem(const ProcessEnd& end) const {
  std::string stage;
  std::string output = end.output;
  if (const std::size_t mark = output.rfind(kStageMark); mark != std::string::npos) {
    output.erase(0, mark + kStageMark.size());
    if (end.exitCode == kSetupFailed)
      throw InputError("{}: {}", target_, output.substr(0, output.find_last_not_of('\n') + 1));
    stage = output.substr(0, output.find('\n'));
    output.erase(0, stage.size() + 1);
  }
  Outcome outcome = end.timedOut ? Outcome{Outcome::Status::TimedOut, "It did not finish in time"}
                                 : crashOutcome(end.signal, output);
  outcome.stage = stage;
  return outcome;
}

}  // namespace cfgsmith
