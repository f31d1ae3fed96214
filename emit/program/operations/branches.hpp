#pragma once

#include "emit/program/operations/counters.hpp"

namespace cfgsmith::operations {

// Gives each of a function's branches its condition or selector.
class Brancher {
 public:
  Brancher(Composer& composer, Counters& counters);

  // `position` is where the block has last recorded itself.
  void decide(ValueId position);

 private:
  [[nodiscard]] bool isSwitch() const;
  ValueId fixedWord();
  ValueId fromWord(ValueId word);
  ValueId fromData();
  ValueId relatedTo(ValueId earlier);
  ValueId gated(ValueId data, ValueId position);
  ValueId asSelector(ValueId word);

  Composer& composer_;
  Counters& counters_;
  std::vector<ValueId> conditions_;  // By block.
};

}  // namespace cfgsmith::operations
