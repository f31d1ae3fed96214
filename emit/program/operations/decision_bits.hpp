#pragma once

#include "emit/program/composer.hpp"

namespace cfgsmith::operations {

// A hashed test's position is, to the evaluator, how many bits of its row it has dropped, and to
// the shader, the bits that are left. This is the first.
ValueId allDecisionBits(Composer& composer);

// Finds each branch of a hashed function its bits. A shift in every block would cost a driver a
// quarter more, so a branch looks past all that any way to it has used, and bits are dropped only
// before a back edge, a call or a return. Each trip round a loop drops some, so in the end every
// decision is 0.
class DecisionBits {
 public:
  explicit DecisionBits(Composer& composer);

  // Blocks must come in reverse postorder. These change the composer's position.
  void startBlock();
  void dropUsed() { dropAllBut(0); }
  void endBlock();

  // Of the block that has just ended.
  [[nodiscard]] ValueId decision(ValueId data) const;

 private:
  void dropAllBut(std::uint32_t kept);

  Composer& composer_;
  std::vector<std::uint32_t> usedBefore_;  // By block.
  std::vector<bool> passed_;
  std::uint32_t used_ = 0;
  ValueId source_ = kNoValue;
  std::uint32_t offset_ = 0;
};

}  // namespace cfgsmith::operations
