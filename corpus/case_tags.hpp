#pragma once

#include <bitset>
#include <optional>
#include <span>
#include <variant>

#include "emit/program/recipe.hpp"
#include "model/traits.hpp"

namespace cfgsmith {

// What is tried on a target. A validator uses only the recipe's first graph and its version.
struct Case {
  Recipe recipe;
  std::vector<std::string> passes;  // For an optimiser: steps, each one or more flags.
  std::vector<Recipe> packed;       // The other tests of a pack, in the order in which they run.

  [[nodiscard]] bool isPack() const { return !packed.empty(); }
  [[nodiscard]] std::vector<Recipe> members() const;
  // They must be hashed. All get the version of the first.
  static Case packOf(std::vector<Recipe> members, std::vector<std::string> passes);
  bool operator==(const Case&) const = default;
};

// Each of its tests, as lines for a comment.
std::string describe(const Case& source);

// The steps that a campaign gives spirv-opt. The first two are presets.
std::span<const std::string_view> optimiserSteps();
// They run much the same passes, so they share the tag `-O`.
bool isPreset(std::string_view step);

// Those of any of its functions.
TraitSet traitsOf(const Recipe& recipe);

struct Packing {};
// A trait's index, a feature, an optimiser's step, any version of SPIR-V after 1.0, or other tests.
using Ingredient = std::variant<std::size_t, Feature, std::string_view, SpirvVersion, Packing>;

// A set of ingredients, each known by its tag: what a case is made of.
class CaseTags {
 public:
  using Bits = std::bitset<128>;

  CaseTags() = default;
  explicit CaseTags(TraitSet traits, const Features& features = {},
                    const std::vector<std::string>& passes = {});

  static CaseTags of(const Case& source);
  // The tag of every pack.
  static CaseTags packed();
  // Throws an InputError for a name that is unknown.
  static CaseTags named(const std::vector<std::string>& names);
  static const std::vector<std::string_view>& allNames();

  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] TraitSet traits() const;
  [[nodiscard]] Features features() const;
  // Each tag alone, in the order of names().
  [[nodiscard]] std::vector<CaseTags> singles() const;
  // Of its first tag.
  [[nodiscard]] Ingredient ingredient() const;

  [[nodiscard]] std::size_t count() const { return bits_.count(); }
  [[nodiscard]] bool empty() const { return bits_.none(); }
  [[nodiscard]] bool within(const CaseTags& other) const { return (*this - other).empty(); }
  [[nodiscard]] bool meets(const CaseTags& other) const { return !(*this & other).empty(); }

  CaseTags operator&(const CaseTags& other) const { return CaseTags(bits_ & other.bits_); }
  CaseTags operator|(const CaseTags& other) const { return CaseTags(bits_ | other.bits_); }
  CaseTags operator-(const CaseTags& other) const { return CaseTags(bits_ & ~other.bits_); }
  bool operator==(const CaseTags&) const = default;

 private:
  explicit CaseTags(Bits bits) : bits_(bits) {}

  Bits bits_;
};

// What is known of the ingredients that a bug needs. Users know `needed` as its shape.
struct Trigger {
  enum class Extent : std::uint8_t {
    Unmeasured,  // It is only what the bug's case happens to have.
    Partial,     // Some cases that have it pass, so the bug also needs something with no tag.
    Complete,    // Every case tried that has it fails.
  };

  CaseTags needed;
  CaseTags present;  // All that the bug's own case has.
  Extent extent = Extent::Unmeasured;

  static Trigger unmeasured(const CaseTags& present) { return {present, present}; }
  [[nodiscard]] bool isMeasured() const { return extent != Extent::Unmeasured; }
  [[nodiscard]] bool isComplete() const { return extent == Extent::Complete; }
};

}  // namespace cfgsmith
