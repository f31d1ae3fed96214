// The stored form of a finding.
#pragma once

#include <nlohmann/json.hpp>

#include "corpus/finding.hpp"

namespace cfgsmith {

// All but the module, which is kept beside it as bytes.
nlohmann::json recordOf(const Finding& finding);
// Reads every released format. Throws if the record is damaged.
Finding findingFrom(const nlohmann::json& record, std::string_view module);

nlohmann::json recordOf(const Case& source);
Case caseFrom(const nlohmann::json& record);

// A path need not be UTF-8.
inline std::string dumped(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace cfgsmith
