#include "harness/execution/remote_worker.hpp"

#include "support/error.hpp"

namespace cfgsmith {

std::shared_ptr<Link> SharedLink::current(const std::string& command, std::uint64_t memoryLimit,
                                          std::uint64_t resets) {
  const std::lock_guard lock(mutex_);
  if (!link_ || resets > resets_ || !link_->takesMore())
    link_ = std::make_shared<Link>(command, memoryLimit);
  resets_ = std::max(resets_, resets);
  return link_;
}

RemoteWorker::RemoteWorker(const std::string& target, const WorkerSetup& setup, SharedLink& shared,
                           std::optional<std::string> version)
    : command_(target.substr(target.find(':') + 1)),
      memoryLimit_(setup.memoryLimit),
      shared_(shared),
      version_(std::move(version)) {}

std::shared_ptr<Link> RemoteWorker::linkFor(bool confirming) {
  if (!confirming || (own_ && !own_->takesMore())) own_.reset();
  if (!confirming) return shared_.current(command_, memoryLimit_, resets_);
  if (!own_) own_ = std::make_shared<Link>(command_, memoryLimit_);
  return own_;
}

Description RemoteWorker::description(const Deadline& stop) {
  restart();
  return linkFor(true)->description(stop);
}

Outcome RemoteWorker::run(const Job& job, Seconds timeLimit, const Deadline& stop,
                          bool confirming) {
  // Each link that ends before the job's turn has answered another, unless it ends unasked.
  constexpr int kMostLinks = 64;
  isRunning_ = false;
  earlier_.clear();
  std::optional<Link::Answer> answer;
  try {
    for (int links = 0; !answer; ++links) {
      if (links == kMostLinks) throw InputError("the runner keeps ending before it takes a test");
      const std::shared_ptr<Link> link = linkFor(confirming);
      const std::string version = link->description(stop).version;
      if (version_ && version != *version_)
        throw InputError("{}", changeOfVersion(*version_, version));
      answer = link->run(job, timeLimit, stop);
    }
  } catch (const InputError& error) {
    return {Outcome::Status::Unavailable, error.what()};
  }
  isRunning_ = !answer->wasLast;
  earlier_ = std::move(answer->earlier);
  noteTime(job, answer->time, answer->outcome);
  return std::move(answer->outcome);
}

void RemoteWorker::noteResets(std::uint64_t resets) {
  if (std::exchange(resets_, resets) != resets) restart();
}

std::string changeOfVersion(const std::string& before, const std::string& now) {
  return fmt::format("it is now {}, and was {}", now, before);
}

}  // namespace cfgsmith
