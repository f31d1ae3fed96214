#include "harness/report/page/fields.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include "harness/report/conclusion.hpp"

namespace cfgsmith::page {

Value unlessEmpty(const std::string& text) { return text.empty() ? Value(false) : Value(text); }

Items itemsOf(const std::vector<std::string>& texts) { return {texts.begin(), texts.end()}; }

std::string figure(std::uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string excerpt(const std::string& text, std::size_t mostBytes) {
  if (text.size() <= mostBytes) return text;
  const std::size_t lastBreak = text.rfind('\n', mostBytes);
  const std::size_t end =
      lastBreak == std::string::npos || lastBreak < mostBytes / 2 ? mostBytes : lastBreak;
  return fmt::format("{}\n[{} more bytes are in the finding's folder]\n", text.substr(0, end),
                     figure(text.size() - end));
}

std::string urlOf(const std::filesystem::path& path) {
  std::string url;
  for (const char letter : path.generic_string()) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool isPlain = absl::ascii_isalnum(byte) || std::string_view("/-._~").contains(letter);
    url += isPlain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return url;
}

Fields summaryOf(const Group& group) {
  const std::string shape = group.trigger.needed.empty() ? "plain" : group.trigger.needed.text();
  return {{"status", std::string(group.status())},
          {"style", group.isNew()                       ? "bad"
                    : group.standing == Standing::Fixed ? "good"
                                                        : ""},
          {"kind", std::string(nameOf(group.fault.kind))},
          {"flaky", group.flaky},
          {"folder", group.folder},
          {"anchor", urlOf(group.folder)},
          {"count", figure(group.count)},
          {"shape", shape},
          {"what", fmt::format("{:.140}", group.fault.vague ? shape : headline(group.fault))}};
}

Items anchorsTo(const std::vector<std::string>& folders) {
  Items anchors;
  for (const std::string& folder : folders)
    anchors.emplace_back(Fields{{"folder", folder}, {"anchor", urlOf(folder)}});
  return anchors;
}

TargetLabels::TargetLabels(const CampaignState& state) {
  for (const bool asked : {true, false}) {
    for (const auto& [name, record] : state.targets) {
      if (record.asked == asked) of(name, record.version);
    }
  }
}

const std::string& TargetLabels::of(const std::string& target, const std::string& version) {
  const auto [place, isNew] = labels_.try_emplace(target);
  if (!isNew) return place->second;
  const std::string product = isCommand(target) ? "" : TargetId::of(target, version).product;
  // A driver goes by the first word of its device.
  static const RE2 kDevice(R"(^vulkan@(\w{1,20}))", RE2::Latin1);
  std::string label = fmt::format("{:.20}", familyOf(target));
  RE2::PartialMatch(product, kDevice, &label);
  const int use = ++uses_[label];
  return place->second = use == 1 ? label : fmt::format("{} ({})", label, use);
}

}  // namespace cfgsmith::page
