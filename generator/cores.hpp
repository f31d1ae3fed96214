#pragma once

#include "generator/generator.hpp"

namespace cfgsmith {

// Chance edits seldom break just the right rules, least of all in a large graph. So this finds
// graphs that do at a size where it is quick, and gives them to a sampler to resize.
class CoreSearch : public Method {
 public:
  // Null unless the constraint breaks rules.
  static std::unique_ptr<CoreSearch> of(Sampler& sampler, const Judge& judge, std::uint64_t seed);
  explicit CoreSearch(Sampler& sampler, std::uint64_t seed) : sampler_(sampler), random_(seed) {}

  Work step(Work allowance, const Deadline& deadline) override;
  void deliver(const Admit& admit) override;

 private:
  Sampler& sampler_;
  Random random_;
  std::vector<std::unique_ptr<Generator>> generators_;
};

}  // namespace cfgsmith
