#pragma once

#include "generator/generator.hpp"

namespace cfgsmith {

// Those of one constraint. They do not depend on the size wanted, and finding them takes a solver.
struct Cores {
  std::vector<std::unique_ptr<Generator>> generators;  // Until there are enough.
  std::vector<Graph> found;
};

// Chance edits seldom break just the right rules, least of all in a large graph. So this finds
// graphs that do at a size where it is quick, and gives them to a sampler to resize.
class CoreSearch : public Method {
 public:
  // Null unless the constraint breaks rules.
  static std::unique_ptr<CoreSearch> of(Sampler& sampler, const Judge& judge,
                                        std::shared_ptr<Cores> cores, std::uint64_t seed);
  explicit CoreSearch(Sampler& sampler, std::shared_ptr<Cores> cores, std::uint64_t seed)
      : sampler_(sampler), cores_(std::move(cores)), random_(seed) {}

  Work step(Work allowance, const Deadline& deadline) override;
  void deliver(const Admit& admit) override;

 private:
  Sampler& sampler_;
  std::shared_ptr<Cores> cores_;
  std::size_t delivered_ = 0;
  Random random_;
};

}  // namespace cfgsmith
