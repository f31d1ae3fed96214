#pragma once

#include "generator/method.hpp"
#include "generator/sampler.hpp"
#include "generator/seen_set.hpp"

namespace cfgsmith {

// Judges what a sampler proposes, and tells it what paid.
class Sampling : public Method {
 public:
  Sampling(Sampler& sampler, const Judge& judge, const SeenSet& seen, std::uint64_t seed)
      : sampler_(sampler), judge_(judge), seen_(seen), random_(seed) {}

  Work step(Work allowance, const Deadline& deadline) override;
  void deliver(const Admit& admit) override;

 private:
  struct Task {
    std::vector<Sampler::Way> ways;
    std::vector<std::pair<Sampler::Way, Found>> accepted;
    Work work = 0;
  };

  Sampler& sampler_;
  const Judge& judge_;
  const SeenSet& seen_;
  Random random_;
  std::vector<Task> tasks_;
  std::size_t tried_ = 0;
  Work spent_ = 0;
};

}  // namespace cfgsmith
