#pragma once

#include <memory>

#include "corpus/campaign_state.hpp"

namespace cfgsmith {

// A campaign's state as an SQLite file. Each member throws if the file is damaged or not ours.
class Database {
 public:
  static constexpr int kFormat = 2;
  enum class Access : std::uint8_t { Read, Write };

  // Writing creates the file, or upgrades it from an earlier format. Reading leaves it as it is.
  Database(const std::filesystem::path& path, Access access);
  ~Database();

  CampaignState read();
  // All of it or none. It follows read().
  void write(const CampaignState& state);

 private:
  class Tables;
  std::unique_ptr<Tables> tables_;
};

}  // namespace cfgsmith
