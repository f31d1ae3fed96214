#pragma once

#include "spirv/module.hpp"

namespace cfgsmith {

enum class FaultKind : std::uint8_t {
  WrongResult,
  Crash,
  Hang,
  RejectsValid,
  AcceptsInvalid,
  InvalidOutput
};
std::string_view nameOf(FaultKind kind);
// Throws an InputError for any other name.
FaultKind faultKindNamed(std::string_view name);

// Something that a target did wrong.
struct Fault {
  // What else bears on whether to believe it, and on how to look into it.
  enum class Circumstance : std::uint8_t {
    None,
    ShortWait,  // It was stopped before the time that a hang must outlast.
    Killed,     // Perhaps from outside.
    OutOfMemory,
    DeviceLost,   // Every rerun may reset the device.
    LinkDropped,  // Links also drop by themselves.
  };

  FaultKind kind = FaultKind::WrongResult;
  // The same for faults with one cause, as far as a message or stack can show that.
  std::string signature;
  bool vague = false;  // The signature says nothing of the cause.
  std::string message;
  Words trace;  // A wrong result.
  Circumstance circumstance = Circumstance::None;
  bool whileCompiling = false;  // It is known to have struck before the test was run.

  // Whether they have one symptom. That alone does not make them one bug.
  [[nodiscard]] bool resembles(const Fault& other) const {
    return kind == other.kind && signature == other.signature;
  }
};

}  // namespace cfgsmith
