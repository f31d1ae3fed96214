#include "harness/triage/tally.hpp"

#include "harness/report/readme.hpp"

namespace cfgsmith {
namespace {

TallyKey keyOf(const std::string& target, const Verdict& verdict) {
  if (const auto* pass = verdict.as<Pass>()) return TallyKey::of(target, Counted::Pass, pass->note);
  const Counted what = !verdict.ran()                      ? Counted::Skip
                       : verdict.as<OwnError>() != nullptr ? Counted::Error
                                                           : Counted::Inconclusive;
  return {target, what, verdict.summary()};
}

}  // namespace

void tally(Store& store, const std::string& target, const Verdict& verdict, std::uint64_t count,
           const std::function<Finding()>& caseOf) {
  const TallyKey key = keyOf(target, verdict);
  const bool isKept = key.what >= Counted::Inconclusive;
  // These must show even if they turned up outside the search.
  if (isKept) count = std::max<std::uint64_t>(count, 1);
  if (count == 0) return;
  const std::uint64_t total = store.state.tallies[key] += count;
  if (total > count || !isKept) return;
  const auto* error = verdict.as<OwnError>();
  const Finding kept = caseOf();
  kept.save(store.folderOf(key),
            readmeOfCase(kept, key.label + (error != nullptr ? "\n" + error->detail : ""),
                         store.folderOf(key)));
}

}  // namespace cfgsmith
