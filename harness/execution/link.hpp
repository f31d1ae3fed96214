#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "harness/execution/runner_stream.hpp"

namespace cfgsmith {

// One runner at the end of a command. Any thread may give it a job without waiting for those
// before, so the runner always has the next at hand. Once it has ended, it stays so.
class Link {
 public:
  struct Answer {
    Outcome outcome;
    Seconds time{};
    bool wasLast = false;
    std::vector<Job> earlier;  // If it was the last.
  };

  Link(std::string command, std::uint64_t memoryLimit);
  ~Link();

  // Waits for the runner to start. Throws an InputError if it does not.
  Description description(const Deadline& stop);
  // Once it has started. Nothing if it ended before this job's turn.
  std::optional<Answer> run(const Job& job, Seconds timeLimit, const Deadline& stop);

  [[nodiscard]] bool takesMore();

 private:
  struct Request {
    Job job;
    Seconds timeLimit;
    std::optional<Answer> answer;
  };

  void listen(const std::string& command);
  [[nodiscard]] bool givesUp();
  // Returns whether the runner can go on.
  bool accept(Message message);
  void answerFirst(Outcome outcome, bool wasLast);
  template <class Condition>
  bool await(std::unique_lock<std::mutex>& lock, const Deadline& stop, Condition holds);

  std::uint64_t memoryLimit_;
  std::mutex mutex_;
  std::condition_variable changed_;
  RunnerStream* stream_ = nullptr;  // The listener's, while jobs may be sent.
  std::optional<Description> description_;
  std::string whyNotStarted_;
  std::deque<std::shared_ptr<Request>> inFlight_;
  Clock::time_point turnStarted_ = Clock::now();  // Of the first of those.
  Stage stage_;
  ProcessHistory history_;
  std::uint64_t residentBytes_ = 0;
  bool closing_ = false;
  bool ended_ = false;
  std::thread listener_;
};

}  // namespace cfgsmith
