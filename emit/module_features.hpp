#pragma once

#include "emit/program/features.hpp"
#include "spirv/module.hpp"

namespace cfgsmith {

// Those that decide what a device, Amber or a translator must support or bind.
inline const Features kShownByModules{Feature::Vertex,       Feature::Fragment,
                                      Feature::StageOutputs, Feature::Images,
                                      Feature::Int16,        Feature::Int64,
                                      Feature::WideLiterals, Feature::PointerPhis,
                                      Feature::Ballots,      Feature::SubgroupOperations,
                                      Feature::Demote,       Feature::Terminate,
                                      Feature::Kill,         Feature::HelperInvocations,
                                      Feature::Derivatives,  Feature::DebugInfo,
                                      Feature::Calls};

// Which of those a valid module has. A capability counts even if nothing uses it, as a device must
// still have it.
Features featuresOf(const Words& module);

}  // namespace cfgsmith
