#pragma once

#include <variant>

#include "corpus/fault.hpp"

namespace cfgsmith {

// How the note starts under which a campaign counts a validator's allowed differences.
inline constexpr std::string_view kKnownDifference = "known difference";

struct Pass {
  enum class How : std::uint8_t { Fully, OnlyCompiled, RightlyRejected };

  How how = How::Fully;
  std::string note;  // It is counted apart under this.
};

// The target did not take the test.
struct Skip {
  enum class Cause : std::uint8_t { Declined, Unavailable, Interrupted };

  std::string reason;
  Cause cause = Cause::Declined;

  static Skip interrupted() { return {"the campaign ended", Cause::Interrupted}; }
};

// It took the test, and nothing can say whether it did right.
struct Inconclusive {
  std::string reason;
};

// cfgsmith is at fault, or cannot tell that it is not.
struct OwnError {
  std::string reason;
  std::string detail;
};

// What came of trying one case on one target.
struct Verdict : std::variant<Pass, Fault, Skip, Inconclusive, OwnError> {
  using variant::variant;

  template <class Kind>
  [[nodiscard]] const Kind* as() const {
    return std::get_if<Kind>(static_cast<const variant*>(this));
  }
  [[nodiscard]] const Fault* fault() const { return as<Fault>(); }
  [[nodiscard]] bool passed() const { return as<Pass>() != nullptr; }
  [[nodiscard]] bool ran() const { return as<Skip>() == nullptr; }
  [[nodiscard]] bool wasSkippedAs(Skip::Cause cause) const {
    return !ran() && as<Skip>()->cause == cause;
  }
  // The test is still to be tried.
  [[nodiscard]] bool wasCutShort() const { return !ran() && !wasSkippedAs(Skip::Cause::Declined); }
  [[nodiscard]] bool failsLike(const Fault& other) const {
    return fault() != nullptr && fault()->resembles(other);
  }
  // Whether it passed in a way that would have shown a fault of this kind.
  [[nodiscard]] bool rulesOut(FaultKind kind) const;
  // One line; empty for a plain pass.
  [[nodiscard]] std::string summary() const;
};

}  // namespace cfgsmith
