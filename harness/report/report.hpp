// A campaign's results, for people and for programs.
#pragma once

#include "corpus/store.hpp"

namespace cfgsmith {

// Those that need attention first, then by target and frequency.
std::vector<const Group*> inReadingOrder(const CampaignState& ledger);
// The first line of what went wrong.
std::string headline(const Group& group);

std::string textSummary(const Store& store);
// Without times it is the same for every run of one seed and count.
std::string jsonSummary(const Store& store, bool withTimes);
std::string junitReport(const Store& store);
// One page that needs no other file.
std::string htmlReport(const Store& store);

// Writes report.html and junit.xml into the campaign's folder.
void writeReports(const Store& store);

}  // namespace cfgsmith
