#pragma once

#include "harness/report/conclusion.hpp"
#include "harness/report/filed_finding.hpp"
#include "harness/report/page/fields.hpp"

namespace cfgsmith::page {

// The `result` and its `tone`, with the `version` and `detail` behind it.
Fields markOf(const Sighting& sighting);

// Findings against targets.
class FindingsTable {
 public:
  FindingsTable(const CampaignState& state, TargetLabels& labels);

  void add(const FiledFinding& filed);
  void add(const Untriaged& some);
  [[nodiscard]] Fields fields() const;

 private:
  struct Row {
    Fields fields;
    std::vector<Sighting> sightings;  // That of its own target first.
  };

  void add(Row row);
  [[nodiscard]] Fields cellOf(const Row& row, const std::string& target) const;

  const CampaignState& state_;
  TargetLabels& labels_;
  std::map<std::string, std::string> versions_;  // Of the targets that have a column.
  std::vector<Row> rows_;
};

}  // namespace cfgsmith::page
