// Several hashed tests in one module: how many, and whom to blame when it fails.
#pragma once

#include "harness/campaign/options.hpp"

namespace cfgsmith {

inline constexpr std::uint32_t kLargestPack = 64;

// How large one target's packs should be. It goes by counts and not by the clock, so that a seed
// gives the same packs on any machine.
class PackSizer {
 public:
  PackSizer(const TargetInfo& target, std::optional<std::uint32_t> asked);

  [[nodiscard]] bool isInUse() const { return mostTests_ > 1; }
  [[nodiscard]] std::uint32_t tests() const;
  // How many of these, from the first, make the next pack.
  [[nodiscard]] std::size_t nextPackOf(std::span<const Case* const> tests) const;
  // Of each hashed test in order, or of its pack if the verdict is on that.
  void note(const Case& source, const Verdict& verdict);

 private:
  std::uint32_t mostTests_;
  std::uint32_t mostBlocks_;
  // Of late: the tests, and those that made their pack fail as a whole.
  double testsSeen_ = 0;
  double splitsSeen_ = 0;
  // After a failure that needed a whole pack, packs stay half as large for some tests.
  std::uint64_t tests_ = 0;
  std::uint64_t heldUntil_ = 0;
  std::uint64_t hold_ = 0;
  std::uint32_t heldSize_ = 0;
};

// How one test of a pack fared.
struct Fate {
  Verdict verdict;
  bool ranAlone = false;
  std::optional<Finding> failure;  // For a fault.
  std::optional<Case> pack;        // On one test of a pack, if the verdict is that of the whole.
};

// For a test that runs alone.
using PatienceByPlace = std::function<double(std::size_t)>;

// Runs the tests together. If that does not pass, it splits them until it knows which are at fault.
std::vector<Fate> runPack(Oracle& oracle, const TargetInfo& target,
                          std::span<const Case* const> tests, const PatienceByPlace& patience);

}  // namespace cfgsmith
