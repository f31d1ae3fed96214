#pragma once

#include <map>

#include "harness/execution/remote_worker.hpp"
#include "harness/execution/worker.hpp"

namespace cfgsmith {

// The processes of one of a campaign's jobs. To keep several tests in flight on a link, several
// threads share a lane. They take turns, and each gives its turn up only to wait for a remote
// target.
struct Lane {
  std::mutex turn;
  std::map<std::string, Worker> workers;
  std::map<std::string, SharedLink> links;
};

}  // namespace cfgsmith
