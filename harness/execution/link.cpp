#include "harness/execution/link.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

// A runner times its own jobs. If it says nothing for this much longer, it or the link is dead.
constexpr Seconds kLongestSilence{10};

}  // namespace

Link::Link(std::string command, std::uint64_t memoryLimit)
    : memoryLimit_(memoryLimit),
      listener_([this, command = std::move(command)] { listen(command); }) {}

Link::~Link() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
    if (stream_ != nullptr) stream_->send("");
  }
  listener_.join();
}

bool Link::givesUp() {
  const std::lock_guard lock(mutex_);
  const Seconds waited = Clock::now() - turnStarted_;
  if (!description_) return closing_ || waited > kStartLimit;
  return closing_ || (!inFlight_.empty() && waited > inFlight_[0]->timeLimit + kLongestSilence);
}

void Link::listen(const std::string& command) {
  std::optional<RunnerStream> stream;
  std::unique_lock lock(mutex_);
  try {
    stream_ = &stream.emplace(command, memoryLimit_);
    stream->send(frameOf(DescribeYourself()));
  } catch (const InputError& error) {
    whyNotStarted_ = error.what();
  }
  while (stream_ != nullptr) {
    lock.unlock();
    std::optional<Message> message = stream->receive([this] { return givesUp(); });
    lock.lock();
    residentBytes_ = stream->residentBytes();
    if (message) {
      if (!accept(std::move(*message))) stream_ = nullptr;
      continue;
    }
    stream_ = nullptr;
    if (closing_) break;
    // What went wrong on the way says nothing of the job.
    if (stream->wasGarbled()) stage_ = {};
    lock.unlock();
    Outcome outcome = stream->end();
    lock.lock();
    whyNotStarted_ = outcome.message;
    if (!inFlight_.empty()) answerFirst(std::move(outcome), true);
  }
  // Nobody hears of a lost device while its runner may still hold it.
  stream.reset();
  ended_ = true;
  changed_.notify_all();
}

bool Link::accept(Message message) {
  auto* const outcome = std::get_if<Outcome>(&message);
  if (auto* stage = std::get_if<Stage>(&message)) stage_ = std::move(*stage);
  if (auto* description = std::get_if<Description>(&message)) {
    description->version = printable(description->version);
    description_ = std::move(*description);
    changed_.notify_all();
  }
  if (outcome == nullptr) return true;
  if (inFlight_.empty()) {
    whyNotStarted_ = outcome->message;
    return !description_ && outcome->status == Outcome::Status::Done;
  }
  const bool wasLast = endsProcess(*outcome);
  answerFirst(std::move(*outcome), wasLast);
  stream_->forgetOutput();
  return !wasLast;
}

void Link::answerFirst(Outcome outcome, bool wasLast) {
  const std::shared_ptr<Request> request = std::move(inFlight_.front());
  inFlight_.pop_front();
  const Clock::time_point now = Clock::now();
  Answer& answer = request->answer.emplace(
      Answer{std::move(outcome), now - std::exchange(turnStarted_, now), wasLast});
  const Stage stage = std::exchange(stage_, {});
  if (wasLast) {
    answer.outcome.stage = stage;
    answer.earlier = std::move(history_.finished);
  } else {
    history_.finished.push_back(std::move(request->job));
  }
  changed_.notify_all();
}

template <class Condition>
bool Link::await(std::unique_lock<std::mutex>& lock, const Deadline& stop, Condition holds) {
  // A deadline can be brought forward.
  constexpr std::chrono::milliseconds kSlice{100};
  while (!holds() && !ended_ && !stop.passed()) changed_.wait_for(lock, kSlice);
  return holds();
}

Description Link::description(const Deadline& stop) {
  std::unique_lock lock(mutex_);
  if (await(lock, stop, [&] { return description_.has_value(); })) return *description_;
  throw InputError("{}", ended_ ? printable(whyNotStarted_) : "it was stopped while starting");
}

std::optional<Link::Answer> Link::run(const Job& job, Seconds timeLimit, const Deadline& stop) {
  const auto milliseconds = static_cast<std::uint32_t>(Deadline(timeLimit).millisecondsLeft());
  const std::string frames = frameOf(TimeLimit{milliseconds}) + frameOf(job);
  const auto request = std::make_shared<Request>(Request{job, timeLimit});
  std::unique_lock lock(mutex_);
  if (stream_ == nullptr) return std::nullopt;
  if (inFlight_.empty()) turnStarted_ = Clock::now();
  inFlight_.push_back(request);
  history_.bytesOfJobs += frames.size();
  stream_->send(frames);
  await(lock, stop, [&] { return request->answer.has_value(); });
  if (request->answer || ended_) return std::move(request->answer);
  return Answer{timeoutOutcome()};
}

bool Link::takesMore() {
  const std::lock_guard lock(mutex_);
  if (!description_) return !ended_;
  return stream_ != nullptr && !history_.isWornOut(residentBytes_, memoryLimit_);
}

}  // namespace cfgsmith
