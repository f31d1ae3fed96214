#pragma once

#include "emit/program/operations/decision_bits.hpp"

namespace cfgsmith::operations {

// Keeps a function's position in the trace and its running values x, y and z, and records its
// blocks. Every block reads all of them. A callee takes over the position and x, and returns them.
// In a hashed test it does the same with the hash, which is all that the first function returns.
class Tracer {
 public:
  explicit Tracer(Composer& composer);

  void startBlock();
  // Records the block, and then each of its calls' returns.
  void recordAndCall();
  // Ends a block that has no successors.
  void leave();
  // The word that steers the block. `data` tells the planner where its data leads.
  [[nodiscard]] ValueId decision(ValueId data = kNoValue) const;

 private:
  void updateValues();
  [[nodiscard]] BlockId drawReusedDominator() const;
  void record();
  void call(std::uint32_t callee);
  void mixIn(spv::Op op, ValueId word);
  void markHash();

  Composer& composer_;
  bool hasValues_;
  VariableId position_ = 0;  // The running values follow it.
  VariableId hashVariable_ = 0;
  ValueId lastPosition_ = kNoValue;
  // A hashed test has these in place of a last position.
  std::optional<DecisionBits> bits_;
  ValueId hash_ = kNoValue;
  std::vector<bool> endsLoop_;  // By block.
  ValueId x_ = kNoValue;
  ValueId recordedAt_ = kNoValue;
  std::vector<ValueId> xIn_;        // By block, before any call.
  std::vector<BlockId> afterLoop_;  // By merge block: the header whose x it uses.
};

}  // namespace cfgsmith::operations
