// What page.mustache is filled with. It escapes everything but the pictures that cfgsmith draws.
// A section shows for any string, even an empty one, and a name that an item lacks is looked up in
// the items around it.
#pragma once

#include <filesystem>
#include <kainjow/mustache.hpp>

#include "corpus/campaign_state.hpp"

namespace cfgsmith::page {

using Fields = kainjow::mustache::object;
using Items = kainjow::mustache::list;
using Value = kainjow::mustache::data;

// False if it is empty.
Value unlessEmpty(const std::string& text);
Items itemsOf(const std::vector<std::string>& texts);
// With commas between thousands.
std::string figure(std::uint64_t number);
// Its first lines, and a last one that says how many more there are.
std::string excerpt(const std::string& text, std::size_t mostBytes);
// A relative path or an anchor's name, as part of a URL.
std::string urlOf(const std::filesystem::path& path);

// A group's status, kind and the like, as both its row and its card show them.
Fields summaryOf(const Group& group);
// Links to other groups' cards.
Items anchorsTo(const std::vector<std::string>& folders);

// Short names for targets, such as `llvmpipe`, that tell them apart.
class TargetLabels {
 public:
  explicit TargetLabels(const CampaignState& state);
  const std::string& of(const std::string& target, const std::string& version = {});

 private:
  std::map<std::string, std::string> labels_;
  std::map<std::string, int> uses_;
};

}  // namespace cfgsmith::page
