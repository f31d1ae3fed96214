#include "harness/campaign/oracle_pool.hpp"

#include <latch>

namespace cfgsmith {
namespace {

int threadsFor(const CampaignOptions& options) {
  constexpr int kTestsInFlight = 8;
  constexpr int kMostThreads = 256;
  const bool hasLink = std::ranges::any_of(options.targets, isRemote, &TargetInfo::name);
  return options.jobs * (hasLink ? std::clamp(kMostThreads / options.jobs, 1, kTestsInFlight) : 1);
}

Timesheet::Activity activityOf(OraclePool::Urgency urgency) {
  switch (urgency) {
    case OraclePool::Urgency::Search: return Timesheet::Activity::Searching;
    case OraclePool::Urgency::Check: return Timesheet::Activity::Checking;
    default: return Timesheet::Activity::Reducing;
  }
}

// Indices that several threads take in turn. A helper may come when all are done.
struct SharedWork {
  SharedWork(std::size_t size, const std::function<void(Oracle&, std::size_t)>& each)
      : count(size), work(&each), unfinished(static_cast<std::ptrdiff_t>(size)), errors(size) {}

  void takePart(Oracle& oracle) {
    for (std::size_t index = 0; (index = next++) < count; unfinished.count_down()) {
      try {
        (*work)(oracle, index);
      } catch (...) {
        errors[index] = std::current_exception();
      }
    }
  }

  void rethrow() const {
    for (const std::exception_ptr& error : errors) {
      if (error) std::rethrow_exception(error);
    }
  }

  std::size_t count;
  const std::function<void(Oracle&, std::size_t)>* work;
  std::atomic<std::size_t> next = 0;
  std::latch unfinished;
  std::vector<std::exception_ptr> errors;
};

}  // namespace

OraclePool::OraclePool(const CampaignOptions& options)
    : jobsPerThread_(static_cast<double>(options.jobs) / threadsFor(options)) {
  std::vector<std::shared_ptr<Lane>> lanes(static_cast<std::size_t>(options.jobs));
  for (std::shared_ptr<Lane>& lane : lanes) lane = std::make_shared<Lane>();
  while (std::ssize(oracles_) < threadsFor(options)) {
    Oracle& oracle = oracles_.emplace_back(options.workers, options.targets, options.timeLimit,
                                           lanes[oracles_.size() % lanes.size()]);
    if (options.jobs > 1) oracle.colleagues = this;
  }
  try {
    for (Oracle& oracle : oracles_) threads_.emplace_back([&] { serve(oracle); });
  } catch (...) {
    close();
    throw;
  }
}

OraclePool::~OraclePool() { close(); }

void OraclePool::close() {
  const std::lock_guard lock(mutex_);
  isClosing_ = true;
  hasWork_.notify_all();
}

bool OraclePool::isSearchOwedTime() const {
  const auto [searching, reducing] = effort();
  return 8 * searching <= searching + reducing;
}

std::multimap<OraclePool::Urgency, OraclePool::Work>::node_type OraclePool::takeNext() {
  const auto search = waiting_.lower_bound(Urgency::Search);
  const bool searchesFirst =
      waiting_.begin()->first == Urgency::Triage && search != waiting_.end() && isSearchOwedTime();
  return waiting_.extract(searchesFirst ? search : waiting_.begin());
}

void OraclePool::serve(Oracle& oracle) {
  std::unique_lock lock(mutex_);
  while (true) {
    hasWork_.wait(lock, [&] { return isClosing_ || !waiting_.empty(); });
    if (isClosing_) return;
    std::exception_ptr error;
    {
      const auto next = takeNext();
      ++busy_;
      lock.unlock();
      try {
        const Timesheet::Entry entry(timesheet_, activityOf(next.key()));
        const std::lock_guard turn(oracle.turn);
        next.mapped()(oracle);
      } catch (...) {
        error = std::current_exception();
      }
    }
    lock.lock();
    --busy_;
    if (!error_) error_ = error;
    if (!error && !waiting_.empty()) continue;
    isNews_ = true;
    hasNews_.notify_one();
  }
}

void OraclePool::stopAt(const Deadline& deadline) {
  for (Oracle& oracle : oracles_) oracle.stop = deadline;
}

void OraclePool::post(Urgency urgency, Work work) {
  const std::lock_guard lock(mutex_);
  waiting_.emplace(urgency, std::move(work));
  hasWork_.notify_one();
}

std::size_t OraclePool::idleThreads() const {
  const std::lock_guard lock(mutex_);
  return oracles_.size() - std::min(oracles_.size(), busy_ + waiting_.size());
}

void OraclePool::announce() {
  const std::lock_guard lock(mutex_);
  isNews_ = true;
  hasNews_.notify_one();
}

void OraclePool::awaitNews(Seconds longest) {
  std::unique_lock lock(mutex_);
  hasNews_.wait_for(lock, longest, [&] { return isNews_; });
  isNews_ = false;
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

void OraclePool::drain() {
  std::unique_lock lock(mutex_);
  waiting_.clear();
  hasNews_.wait(lock, [&] { return busy_ == 0; });
}

void OraclePool::forEach(std::size_t count, const std::function<void(Oracle&, std::size_t)>& work) {
  const auto shared = std::make_shared<SharedWork>(count, work);
  for (std::size_t thread = 0; thread < std::min(count, oracles_.size()); ++thread)
    post(Urgency::Check, [shared](Oracle& oracle) { shared->takePart(oracle); });
  shared->unfinished.wait();
  drain();
  shared->rethrow();
}

Effort OraclePool::effort() const {
  return {jobsPerThread_ * timesheet_.secondsOf(Timesheet::Activity::Searching),
          jobsPerThread_ * timesheet_.secondsOf(Timesheet::Activity::Reducing)};
}

// A busy campaign can still spare a few, or its reductions would take as long as with one job.
std::size_t OraclePool::spare() const {
  constexpr std::size_t kThreadsPerLoan = 12;
  return idleThreads() + oracles_.size() / kThreadsPerLoan;
}

void OraclePool::share(Oracle& own, std::size_t count,
                       const std::function<void(Oracle&, std::size_t)>& work) {
  if (count == 1) return work(own, 0);
  const auto shared = std::make_shared<SharedWork>(count, work);
  for (std::size_t helper = 1; helper < count; ++helper)
    post(Urgency::Help, [shared](Oracle& oracle) { shared->takePart(oracle); });
  shared->takePart(own);
  // A helper may be waiting for this lane.
  own.turn.unlock();
  shared->unfinished.wait();
  own.turn.lock();
  shared->rethrow();
}

}  // namespace cfgsmith
