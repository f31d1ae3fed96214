#pragma once

#include "corpus/campaign_state.hpp"

namespace cfgsmith {

struct TriageTask {
  enum class Purpose : std::uint8_t {
    Attribute,    // See whether a known bug explains the suspect.
    Investigate,  // Confirm and reduce it, and find its trigger.
    Measure,      // The same for a group's own case, which had no time or is from format 1.
    Audit,        // The same for a failure that a group explains: another bug may hide behind it.
  };

  Purpose purpose;
  std::size_t target;
  Suspect suspect;
  std::uint64_t id = 0;  // Among the state's suspects, if it is there.
  std::string group;     // To measure or audit.
};

}  // namespace cfgsmith
