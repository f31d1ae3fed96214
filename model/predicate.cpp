#include "model/predicate.hpp"

namespace cfgsmith {

PredicateSet withRole(Role role) {
  PredicateSet set;
  for (PredicateId id = 0; id < predicates().size(); ++id) set[id] = predicates()[id].role == role;
  return set;
}

std::vector<std::string_view> namesOf(const PredicateSet& set) {
  std::vector<std::string_view> names;
  for (PredicateId id = 0; id < predicates().size(); ++id) {
    if (set[id]) names.push_back(predicates()[id].name);
  }
  return names;
}

RuleSet RuleSet::model() { return {withRole(Role::SharedRule) | withRole(Role::ModelRule), {}}; }

RuleSet RuleSet::specification(SpirvVersion version) {
  PredicateSet rules = withRole(Role::SharedRule) | withRole(Role::SpecificationRule);
  if (version >= SpirvVersion{6}) rules |= withRole(Role::Version16Rule);
  return {rules, withRole(Role::Doubt)};
}

PredicateSet RuleSet::facts() const {
  return select({"EntryBlockIsNotTargeted", "MergeDiffersFromContinue"}) |
         withRole(Role::Signature);
}

std::optional<PredicateId> RuleSet::find(std::string_view name) const {
  const PredicateSet candidates = named();
  for (PredicateId id = 0; id < predicates().size(); ++id) {
    if (candidates[id] && predicates()[id].name == name) return id;
  }
  return std::nullopt;
}

PredicateSet RuleSet::select(std::initializer_list<std::string_view> names) const {
  PredicateSet set;
  for (const std::string_view name : names) {
    if (const auto id = find(name)) set.set(*id);
  }
  return set;
}

}  // namespace cfgsmith
