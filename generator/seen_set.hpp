#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <utility>
#include <vector>

namespace cfgsmith {

// The fingerprints met so far. Past `exactLimit` of them it keeps one bit per bucket, so memory
// stays fixed: it then takes some new graphs for old ones, but never an old one for new.
class SeenSet {
 public:
  static constexpr std::size_t kExactLimit = 7'000'000;
  static constexpr std::size_t kBuckets = std::size_t{1} << 32;

  explicit SeenSet(std::size_t exactLimit = kExactLimit, std::size_t buckets = kBuckets)
      : exactLimit_(exactLimit), bucketCount_(buckets) {}

  [[nodiscard]] bool isExact() const { return buckets_.empty(); }

  [[nodiscard]] bool contains(std::uint64_t fingerprint) const {
    return isExact() ? exact_.contains(fingerprint) : buckets_[fingerprint % bucketCount_];
  }

  // Whether it was new.
  bool insert(std::uint64_t fingerprint) {
    if (isExact() && exact_.size() < exactLimit_) return exact_.insert(fingerprint).second;
    if (isExact()) {
      buckets_.resize(bucketCount_);
      for (const std::uint64_t known : std::exchange(exact_, {})) insert(known);
    }
    auto bucket = buckets_[fingerprint % bucketCount_];
    if (bucket) return false;
    bucket = true;
    return true;
  }

 private:
  std::size_t exactLimit_;
  std::size_t bucketCount_;
  absl::flat_hash_set<std::uint64_t> exact_;
  std::vector<bool> buckets_;
};

}  // namespace cfgsmith
