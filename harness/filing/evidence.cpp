#include "harness/filing/evidence.hpp"

namespace cfgsmith {

Evidence gatherEvidence(Oracle&, const TargetInfo&, const Finding&, const Deadline&) { return {}; }

}  // namespace cfgsmith
