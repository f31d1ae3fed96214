#pragma once

#include "corpus/campaign_state.hpp"
#include "harness/oracle/verdict.hpp"

namespace cfgsmith {

// What became of a suspect that was looked into.
struct Resolution {
  // It is as it was, for lack of time or of a working target.
  struct Postponed {};
  // No group explains it. The suspect may now be a smaller case, or have another symptom.
  struct Open {
    Suspect suspect;
  };
  struct Explained {
    std::string group;
  };
  struct Found {
    Finding finding;
    bool reduced = false;
    bool doubtful = false;  // It happened once, and a busy machine could have caused it.
    bool rushed = false;    // The time ran out before its trigger was found.
  };
  // It is no finding, and is counted as this.
  struct Dismissed {
    Verdict verdict;
  };

  std::variant<Postponed, Open, Explained, Found, Dismissed> result;
  std::vector<Finding> alsoSeen;  // Other failures that turned up on the way.
  std::size_t runs = 0;

  template <class Kind>
  [[nodiscard]] Kind* as() {
    return std::get_if<Kind>(&result);
  }
};

}  // namespace cfgsmith
