#include "harness/execution/worker.hpp"

#include "harness/targets/signature.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cfgsmith {

Worker::Worker(std::string target, WorkerSetup setup)
    : target_(std::move(target)), setup_(std::move(setup)), scratch_(setup_.scratchParent) {}

Outcome Worker::start(const Deadline& stop) {
  history_ = {};
  try {
    process_.emplace(std::vector<std::string>{setup_.program, "worker", target_, scratch_.path()},
                     Process::Group::Own, setup_.memoryLimit);
  } catch (const InputError& error) {
    return {Outcome::Status::Unavailable, error.what()};
  }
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
    if (auto* next = std::get_if<Stage>(&*message)) {
      stage = std::move(*next);
    } else if (const auto* count = std::get_if<DeviceCount>(&*message)) {
      devices_ = count->devices;
    } else {
      return std::move(*message);
    }
  }
  const ProcessEnd end = process_->finish(deadline);
  restart();
  Outcome outcome = crashOutcome(end.signal, end.output);
  if (end.timedOut) outcome = timeoutOutcome();
  if (end.outOfMemory) outcome = memoryOutcome(setup_.memoryLimit);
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

Outcome Worker::run(const Job& job, Seconds timeLimit, const Deadline& stop, bool) {
  if (!process_ || history_.isWornOut(process_->residentBytes(), setup_.memoryLimit)) {
    if (Outcome started = start(stop); !process_) return started;
  }
  process_->forgetOutput();
  const Clock::time_point sent = Clock::now();
  const Deadline running = stop.orAfter(timeLimit);
  std::string frames = frameOf(job);
  history_.bytesOfJobs += frames.size();
  process_->send(std::move(frames));
  Message reply = awaitReply(running);
  const Seconds time = Clock::now() - sent;
  auto* const answer = std::get_if<Outcome>(&reply);
  if (answer == nullptr || endsProcess(*answer)) restart();
  Outcome outcome = answer != nullptr ? std::move(*answer)
                                      : Outcome{Outcome::Status::Crashed, "Its answer was garbled"};
  noteTime(job, time, outcome);
  if (process_) history_.finished.push_back(job);
  return outcome;
}

void Worker::noteResets(std::uint64_t resets) {
  if (std::exchange(resets_, resets) != resets) restart();
}

std::vector<Job> Worker::takeJobsBeforeDeath() {
  return process_ ? std::vector<Job>() : std::exchange(history_.finished, {});
}

}  // namespace cfgsmith
