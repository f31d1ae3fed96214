#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "harness/campaign/options.hpp"
#include "harness/campaign/timesheet.hpp"

namespace cfgsmith {

// Threads that each have an oracle, and the work that waits for them. A job has one thread, or one
// for each test that a link keeps in flight.
class OraclePool : private Colleagues {
 public:
  using Work = std::function<void(Oracle&)>;
  enum class Urgency : std::uint8_t { Help, Triage, Search, Check };

  explicit OraclePool(const CampaignOptions& options);
  // Work that has not begun is dropped.
  ~OraclePool() override;

  // Only while there is no work.
  void stopAt(const Deadline& deadline);

  // Work is begun by urgency, and then in order, except that a search that is owed time goes
  // before triage.
  void post(Urgency urgency, Work work);
  // Whether it has had at most an eighth, so that triage could leave a target untested.
  [[nodiscard]] bool isSearchOwedTime() const;
  // Whether a thread has nothing to do.
  [[nodiscard]] bool isStarving() const { return idleThreads() > 0; }
  // Returns after `longest`, or once there is news: a thread has run out of work, or some work has
  // called announce(). Rethrows whatever any work has thrown.
  void awaitNews(Seconds longest);
  void announce();
  // Drops the work that has not begun, and waits for the rest.
  void drain();

  // Calls work(oracle, index) for each index, and waits for them all. That is neither searching
  // nor reducing, unless the work makes a Timesheet::Entry.
  void forEach(std::size_t count, const std::function<void(Oracle&, std::size_t)>& work);

  // Of the work that has ended.
  [[nodiscard]] Effort effort() const;

 private:
  [[nodiscard]] std::size_t spare() const override;
  void share(Oracle& own, std::size_t count,
             const std::function<void(Oracle&, std::size_t)>& work) override;
  [[nodiscard]] std::size_t idleThreads() const;
  std::multimap<Urgency, Work>::node_type takeNext();
  void serve(Oracle& oracle);
  void close();

  std::deque<Oracle> oracles_;
  double jobsPerThread_;
  Timesheet timesheet_;
  mutable std::mutex mutex_;
  std::condition_variable hasWork_;
  std::condition_variable hasNews_;
  std::multimap<Urgency, Work> waiting_;
  std::size_t busy_ = 0;
  bool isNews_ = false;
  bool isClosing_ = false;
  std::exception_ptr error_;
  std::vector<std::jthread> threads_;  // Last, as they must end before the rest is destroyed.
};

}  // namespace cfgsmith
