#pragma once

#include "emit/program/composer.hpp"

namespace cfgsmith::operations {

// Keeps a function's position in the trace and its running values x, y and z, and records its
// blocks. Every block reads all of them. A callee takes over the position and x, and returns them.
class Tracer {
 public:
  explicit Tracer(Composer& composer);

  void startBlock();
  // Records the block, and then each of its calls' returns.
  void recordAndCall();
  [[nodiscard]] ValueId recordedAt() const { return recordedAt_; }

 private:
  void updateValues();
  [[nodiscard]] BlockId drawReusedDominator() const;
  void record();

  Composer& composer_;
  bool hasValues_;
  VariableId position_ = 0;  // The running values follow it.
  ValueId lastPosition_ = kNoValue;
  ValueId x_ = kNoValue;
  ValueId recordedAt_ = kNoValue;
  std::vector<ValueId> xIn_;        // By block, before any call.
  std::vector<BlockId> afterLoop_;  // By merge block: the header whose x it uses.
};

}  // namespace cfgsmith::operations
