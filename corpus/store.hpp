#pragma once

#include "corpus/database.hpp"

namespace cfgsmith {

// A campaign's folder: `campaign.sqlite`, and one folder per group under `findings`. A finding's
// folder is complete before the database names it, so stopping at any moment leaves both whole.
class Store {
 public:
  using Access = Database::Access;

  // Writing creates it, and shuts out other writers. Throws an InputError that names the cause.
  Store(std::filesystem::path folder, Access access);
  ~Store();

  CampaignState state;

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::filesystem::path folderOf(const Group& group) const {
    return folder_ / "findings" / group.folder;
  }
  // Where the first case behind a tally of errors or inconclusive runs is kept.
  [[nodiscard]] std::filesystem::path folderOf(const TallyKey& tally) const;
  [[nodiscard]] std::filesystem::path untriagedFolder() const { return folder_ / "untriaged"; }

  // Its folder goes after the next commit, unless someone has touched it.
  void discardFolderOf(const Group& group) { discarded_.push_back(group.folder); }
  // Makes the state durable.
  void commit();

 private:
  std::filesystem::path folder_;
  int lock_ = -1;
  std::unique_ptr<Database> database_;
  std::vector<std::string> discarded_;
};

}  // namespace cfgsmith
