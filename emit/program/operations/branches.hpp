#pragma once

#include "emit/program/operations/counters.hpp"
#include "emit/program/operations/tracing.hpp"

namespace cfgsmith::operations {

// Gives each of a function's branches its condition or selector.
class Brancher {
 public:
  Brancher(Composer& composer, const Tracer& tracer, Counters& counters);

  void decide();

 private:
  [[nodiscard]] bool isSwitch() const;
  ValueId fixedWord();
  ValueId fromWord(ValueId word);
  ValueId fromData();
  ValueId relatedTo(ValueId earlier);
  ValueId gated(ValueId data);
  ValueId asSelector(ValueId word);

  Composer& composer_;
  const Tracer& tracer_;
  Counters& counters_;
  std::vector<ValueId> conditions_;  // By block.
};

}  // namespace cfgsmith::operations
