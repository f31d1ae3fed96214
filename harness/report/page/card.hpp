#pragma once

#include "harness/report/filed_finding.hpp"
#include "harness/report/page/fields.hpp"

namespace cfgsmith::page {

// All that the page says of one group, but for its picture. Long texts are cut.
Fields cardOf(const Store& store, const FiledFinding& filed, TargetLabels& labels);

// Links to the files in a folder of the campaign.
Items filesIn(const Store& store, const std::filesystem::path& folder);

}  // namespace cfgsmith::page
