#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace cfgsmith {

// An index into predicates().
using PredicateId = std::size_t;
using PredicateSet = std::bitset<64>;

enum class Role : std::uint8_t {
  SharedRule,  // The same in the model and in the specification.
  ModelRule,
  SpecificationRule,
  Version16Rule,  // In the specification from SPIR-V 1.6.
  Doubt,          // Where it fails, the specification's text gives no clear verdict.
  Shape,
  Signature,  // Part of the model's signatures, so it holds in every generated graph.
};

struct Predicate {
  std::string_view name;
  Role role;
  std::string_view failure;  // {0}, {1}, ... are the blocks at fault, outermost quantifier first.
};

std::span<const Predicate> predicates();
PredicateSet withRole(Role role);
std::vector<std::string_view> namesOf(const PredicateSet& set);

// SPIR-V 1.minor.
struct SpirvVersion {
  unsigned minor = 0;
  auto operator<=>(const SpirvVersion&) const = default;
};
inline constexpr SpirvVersion kNewestSpirv{6};

// Which definition of validity applies.
class RuleSet {
 public:
  static RuleSet model();
  static RuleSet specification(SpirvVersion version = {});

  [[nodiscard]] const PredicateSet& rules() const { return rules_; }
  [[nodiscard]] const PredicateSet& doubts() const { return doubts_; }
  // What `Valid` stands for in a formula.
  [[nodiscard]] PredicateSet valid() const { return rules_ | doubts_; }
  // What holds under any formula.
  [[nodiscard]] PredicateSet facts() const;
  // All that a formula can name.
  [[nodiscard]] PredicateSet named() const { return valid() | withRole(Role::Shape); }

  [[nodiscard]] std::optional<PredicateId> find(std::string_view name) const;
  // The predicates whose conjunction a name stands for; none if it is unknown.
  [[nodiscard]] PredicateSet meaningOf(std::string_view name) const {
    return name == "Valid" ? valid() : select({name});
  }
  // Those of the names that exist in this set.
  [[nodiscard]] PredicateSet select(std::initializer_list<std::string_view> names) const;

 private:
  RuleSet(PredicateSet rules, PredicateSet doubts) : rules_(rules), doubts_(doubts) {}

  PredicateSet rules_;
  PredicateSet doubts_;
};

}  // namespace cfgsmith
