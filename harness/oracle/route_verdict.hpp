#pragma once

#include <functional>

#include "harness/oracle/verdict.hpp"
#include "harness/targets/routes.hpp"

namespace cfgsmith {

// Judges each of a target's routes in turn, by its number, until one does not pass. So a bug that
// routes share is always the first one's, and a later route's fault is a bug of its own.
//
// With a `sought` fault, the route of that is the last, and its verdict stands even if it is a
// skip. Otherwise a pass notes the later routes that declined the test.
Verdict verdictOnRoutes(std::string_view target, const std::optional<Fault>& sought,
                        const std::function<Verdict(std::uint32_t route)>& judgeRoute);

}  // namespace cfgsmith
