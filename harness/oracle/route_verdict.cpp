#include "harness/oracle/route_verdict.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace cfgsmith {

Verdict verdictOnRoutes(std::string_view target, const std::optional<Fault>& sought,
                        const std::function<Verdict(std::uint32_t route)>& judgeRoute) {
  const LaterRoute* const last = sought ? laterRouteOf(target, *sought) : nullptr;
  Verdict first = judgeRoute(0);
  if (!first.passed() || (sought && last == nullptr)) return first;
  Pass pass = *first.as<Pass>();
  std::uint32_t number = 0;
  for (const LaterRoute& route : laterRoutesOf(target)) {
    Verdict verdict = judgeRoute(++number);
    if (auto* fault = std::get_if<Fault>(&verdict))
      fault->signature = underRoute(route.language, fault->signature);
    const bool declined = verdict.wasSkippedAs(Skip::Cause::Declined);
    if (&route == last || (!declined && !verdict.passed())) return verdict;
    if (!declined) continue;
    pass.note += fmt::format("{}not checked as {}: {}", pass.note.empty() ? "" : "; ",
                             route.language, firstLine(verdict.as<Skip>()->reason));
  }
  return pass;
}

}  // namespace cfgsmith
