#pragma once

#include "harness/triage/experiment.hpp"

namespace cfgsmith {

// Runs an inquiry, while the colleagues of the experiment's oracle try the cases that it may ask
// for next. To learn those it is rehearsed, so it may run many times. The last run to end is the
// real one, and sees just what it would have seen alone.
void pursueInParallel(Experiment& experiment, const Inquiry& inquiry);

}  // namespace cfgsmith
