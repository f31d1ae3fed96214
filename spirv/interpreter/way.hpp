#pragma once

#include <algorithm>

#include "spirv/interpreter/executable.hpp"

namespace cfgsmith::interpreter {

// A digest of an invocation's path, which forgets the inside of each construct at its merge block,
// since SPIR-V promises that much reconvergence. Invocations with one digest are together.
class Way {
 public:
  // Before the step with this index, whose first operand has this value.
  void take(std::uint32_t index, const Step& step, const Origin& origin, Cell operand) {
    if (const auto ended = constructEndingAt(index); ended != open_.end()) {
      digest_ = ended->digest;
      open_.erase(ended, open_.end());
    }
    // A loop is entered once, however often its header runs.
    if (origin.merge != 0 && constructEndingAt(origin.merge) == open_.end())
      open_.push_back({origin.merge, digest_});
    if (step.action == Action::Branch || step.action == Action::Switch) mix(operand);
    if (step.action >= Action::Barrier) mix(index);
    if (step.action == Action::Call) depths_.push_back(open_.size());
    if (step.action == Action::Return) {
      open_.resize(depths_.back());
      depths_.pop_back();
    }
  }

  [[nodiscard]] std::uint64_t digest() const { return digest_; }

 private:
  struct Construct {
    std::uint32_t merge = 0;
    std::uint64_t digest = 0;  // At its header.
  };

  std::vector<Construct>::iterator constructEndingAt(std::uint32_t step) {
    return std::ranges::find(open_, step, &Construct::merge);
  }
  void mix(std::uint64_t word) { digest_ = digest_ * 0x9e3779b97f4a7c15 + word + 1; }

  std::uint64_t digest_ = 0;
  std::vector<Construct> open_;
  std::vector<std::size_t> depths_;  // Of `open_`, at each call.
};

}  // namespace cfgsmith::interpreter
