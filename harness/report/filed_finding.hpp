#pragma once

#include "corpus/store.hpp"

namespace cfgsmith {

// A group with what its folder holds. A lost folder costs a report these details, and no more.
struct FiledFinding {
  const Group* group;
  std::optional<Finding> finding;  // It links only to groups that the campaign still has.
  std::string whyLost;
  std::size_t instructions = 0;

  static FiledFinding of(const Store& store, const Group& group);
  [[nodiscard]] bool isFinished() const { return group->reduced && finding && finding->finished; }
};

}  // namespace cfgsmith
