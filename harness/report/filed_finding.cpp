#include "harness/report/filed_finding.hpp"

#include "support/error.hpp"

namespace cfgsmith {

FiledFinding FiledFinding::of(const Store& store, const Group& group) {
  try {
    Finding finding = Finding::load(store.folderOf(group));
    finding.trigger = group.trigger;
    std::erase_if(finding.links, [&](const std::string& name) {
      return name == group.folder ||
             !std::ranges::contains(store.state.groups, name, &Group::folder);
    });
    const std::size_t instructions = instructionsOf(finding.job.test.module).size();
    return {&group, std::move(finding), "", instructions};
  } catch (const InputError& error) {
    return {&group, std::nullopt, error.what()};
  }
}

}  // namespace cfgsmith
