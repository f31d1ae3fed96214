#pragma once

#include "generator/judge.hpp"
#include "support/deadline.hpp"

namespace cfgsmith {

// One way of finding graphs. Methods step side by side, then deliver one after another.
class Method {
 public:
  enum class State : std::uint8_t {
    Searching,
    Complete,  // Proved: it has delivered every graph that it is to cover.
    GaveUp,
  };
  // Takes a graph, and says whether it was new.
  using Admit = std::function<bool(Found&)>;

  virtual ~Method() = default;

  // Does about as much work as allowed, and returns how much. It changes nothing that is shared.
  virtual Work step(Work allowance, const Deadline& deadline) = 0;
  virtual void deliver(const Admit& admit) {
    for (Found& graph : std::exchange(found, {})) admit(graph);
  }

  State state = State::Searching;

 protected:
  std::vector<Found> found;
};

}  // namespace cfgsmith
