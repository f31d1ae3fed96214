// A campaign's results, for people and for programs.
#pragma once

#include "corpus/store.hpp"
#include "harness/report/conclusion.hpp"

namespace cfgsmith {

std::string textSummary(const Store& store);
// Without times it is the same for every run of one seed and count.
std::string jsonSummary(const Store& store, bool withTimes);
std::string junitReport(const Store& store);
// One page that needs no other file, though it links to those of the findings.
std::string htmlReport(const Store& store);

// Throws an InputError if a report would take the place of a file that cfgsmith did not write.
void requireRoomForReports(const std::filesystem::path& folder);
// Writes report.html, junit.xml and a case of each untriaged symptom into the campaign's folder.
void writeReports(const Store& store);

}  // namespace cfgsmith
