#include "harness/execution/worker.hpp"

#include "harness/targets/signature.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

constexpr Seconds kStartLimit{60};

}  // namespace

Worker::Worker(std::string target, WorkerSetup setup)
    : target_(std::move(target)), setup_(std::move(setup)), scratch_(setup_.scratchParent) {}

// Drivers leak, so no process lives long. That also bounds the record of its jobs.
bool Worker::isWornOut() const {
  constexpr double kLifetimeSeconds = 30;
  constexpr std::size_t kMostBytesOfJobs = 8 << 20;
  return secondsSince(started_) > kLifetimeSeconds || finishedBytes_ > kMostBytesOfJobs ||
         (finished_.size() > 1 && process_->residentBytes() > setup_.memoryLimit / 2);
}

Outcome Worker::start(const Deadline& stop) {
  finished_.clear();
  finishedBytes_ = 0;
  namesFrames_ = false;
  try {
    process_.emplace(std::vector<std::string>{setup_.program, "worker", target_, scratch_.path()},
                     Process::Group::Own, setup_.memoryLimit);
  } catch (const InputError& error) {
    return {Outcome::Status::Unavailable, error.what()};
  }
  started_ = Clock::now();
  const Message reply = awaitReply(stop.orAfter(kStartLimit));
  const auto* outcome = std::get_if<Outcome>(&reply);
  if (outcome != nullptr && outcome->status == Outcome::Status::Done) return {};
  restart();
  if (outcome != nullptr && outcome->status == Outcome::Status::Unavailable) return *outcome;
  return {Outcome::Status::Unavailable,
          "it did not start: " + (outcome != nullptr ? excerptOf(outcome->message) : "")};
}

Message Worker::awaitReply(const Deadline& deadline) {
  const ByteSource source = [&](std::size_t count) { return process_->receive(count, deadline); };
  Stage stage;
  while (std::optional<Message> message = readMessage(source)) {
    if (!std::holds_alternative<Stage>(*message)) return std::move(*message);
    stage = std::get<Stage>(std::move(*message));
  }
  const ProcessEnd end = process_->finish(deadline);
  restart();
  Outcome outcome = crashOutcome(end.signal, end.output);
  if (end.timedOut) outcome = {Outcome::Status::TimedOut, "It did not finish in time"};
  if (end.outOfMemory) {
    outcome = {Outcome::Status::OutOfMemory,
               fmt::format("It ran out of memory\nThe limit is {} MB.", setup_.memoryLimit >> 20)};
  }
  outcome.stage = std::move(stage);
  return outcome;
}

Description Worker::description(const Deadline& stop) {
  Message reply = start(stop);
  const Deadline deadline = stop.orAfter(kStartLimit);
  if (process_) {
    process_->send(frameOf(DescribeYourself()));
    reply = awaitReply(deadline);
  }
  auto* const description = std::get_if<Description>(&reply);
  if (description == nullptr) {
    const auto* outcome = std::get_if<Outcome>(&reply);
    throw InputError("{}", outcome != nullptr ? outcome->message : "its answer was garbled");
  }
  description->version = printable(description->version);
  return *description;
}

Outcome Worker::run(const Job& job, Seconds timeLimit, const Deadline& stop, bool nameFrames) {
  using enum Outcome::Status;
  if (!process_ || isWornOut()) {
    if (Outcome started = start(stop); !process_) return started;
  }
  process_->forgetOutput();
  const Clock::time_point sent = Clock::now();
  const Deadline running = stop.orAfter(timeLimit);
  std::string frames = frameOf(job);
  if (std::exchange(namesFrames_, nameFrames) != nameFrames)
    frames.insert(0, frameOf(NameFrames{nameFrames}));
  finishedBytes_ += frames.size();
  process_->send(std::move(frames));
  Message reply = awaitReply(running);
  lastTime_ = Clock::now() - sent;
  if (!std::holds_alternative<Outcome>(reply)) {
    restart();
    return {Crashed, "Its answer was garbled"};
  }
  Outcome outcome = std::get<Outcome>(std::move(reply));
  if (outcome.status == DeviceLost || outcome.status == Unavailable || outcome.status == Killed)
    restart();
  if (!process_) return outcome;
  if (outcome.status != Skipped)
    usualTime_ = usualTime_ == Seconds() ? lastTime_ : usualTime_ + (lastTime_ - usualTime_) / 8;
  finished_.push_back(job);
  return outcome;
}

std::vector<Job> Worker::takeJobsBeforeDeath() {
  return process_ ? std::vector<Job>() : std::exchange(finished_, {});
}

}  // namespace cfgsmith
