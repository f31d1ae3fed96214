#include "corpus/fault.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/spelling.hpp"

namespace cfgsmith {
namespace {

const std::vector<std::string_view> kKindNames{
    "wrong-result", "crash", "hang", "rejects-valid", "accepts-invalid", "invalid-output"};

}  // namespace

std::string_view nameOf(FaultKind kind) { return kKindNames[static_cast<std::size_t>(kind)]; }

FaultKind faultKindNamed(std::string_view name) {
  const auto found = std::ranges::find(kKindNames, name);
  if (found == kKindNames.end())
    throw InputError("'{}' is not a kind of finding{}", name, suggestion(name, kKindNames));
  return static_cast<FaultKind>(found - kKindNames.begin());
}

}  // namespace cfgsmith
