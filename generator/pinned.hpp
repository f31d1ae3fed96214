#pragma once

#include "alloy/pins.hpp"
#include "generator/method.hpp"

namespace cfgsmith {

// Lists the graphs that fit a formula's pins, which are few or one, and judges each by the rest.
class PinnedGraphs : public Method {
 public:
  // Null unless the constraint names many of the blocks.
  static std::unique_ptr<PinnedGraphs> of(const Constraint& constraint, BlockId size);
  PinnedGraphs(const Constraint& constraint, BlockId size, alloy::Pins pins);

  Work step(Work allowance, const Deadline& deadline) override;

 private:
  void judgeNext(const Deadline& deadline);

  const Constraint& constraint_;
  BlockId size_;
  alloy::Pins pins_;
  Circuit circuit_;
  SatSolver solver_{circuit_, 0};
  std::optional<GraphVariables> graph_;
  std::optional<Graph> first_;
  std::size_t rewired_ = 0;
  Work judging_ = 0;
};

}  // namespace cfgsmith
