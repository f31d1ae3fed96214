#pragma once

#include <memory>

#include "corpus/campaign_state.hpp"

namespace cfgsmith {

// A campaign's folder: `campaign.sqlite`, and one folder per group under `findings`. A finding's
// folder is complete before the database names it, so stopping at any moment leaves both whole.
class Store {
 public:
  static constexpr int kFormat = 1;
  enum class Access : std::uint8_t { Read, Write };

  // Writing creates it, and shuts out other writers. Throws an InputError that names the cause.
  Store(std::filesystem::path folder, Access access);
  ~Store();

  CampaignState ledger;

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::filesystem::path folderOf(const Group& group) const {
    return folder_ / "findings" / group.folder;
  }

  // Adds to the ledger, keeping the finding if it is the best of its group.
  void add(const Finding& finding, const Group& group);
  // Takes in the groups, totals and coverage of another campaign.
  void absorb(const Store& other);
  // Makes the ledger durable.
  void commit();

 private:
  class Database;

  std::filesystem::path folder_;
  int lock_ = -1;
  std::unique_ptr<Database> database_;
  std::vector<std::string> superseded_;
};

}  // namespace cfgsmith
