#pragma once

#include "harness/reduce/admissible.hpp"
#include "harness/triage/experiment.hpp"

namespace cfgsmith {

struct TriggerSearch {
  std::function<void(const Inquiry&)> pursue;
  Admissible admissible;
  bool hasTest = true;
  bool vagueSymptom = true;
  std::vector<CaseTags> known;    // The triggers of other bugs with the symptom.
  std::vector<CaseTags> passing;  // Of cases that have already passed.
  Deadline deadline;
};

// The tags of a reduced case, less those that its bug turns out not to need.
Trigger findTrigger(const Case& reduced, const TriggerSearch& search);

}  // namespace cfgsmith
