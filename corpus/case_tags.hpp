#pragma once

#include <bitset>
#include <optional>
#include <span>

#include "emit/program/recipe.hpp"
#include "model/traits.hpp"

namespace cfgsmith {

// The steps that a campaign gives spirv-opt. The first two are whole recipes.
std::span<const std::string_view> optimiserSteps();

// Those of any of its functions.
TraitSet traitsOf(const Recipe& recipe);

// Loop, selection and switch.
TraitSet constructTraits();
// The ways to write a two-way branch, of which every program has some.
TraitSet everydayTraits();

// What a case is made of: graph traits, test features and optimiser steps. A reduced finding keeps
// few, and a case with all of those probably meets the same bug.
class CaseTags {
 public:
  using Bits = std::bitset<128>;

  explicit CaseTags(Bits bits) : bits_(bits) {}
  CaseTags() = default;
  explicit CaseTags(TraitSet traits, const Features& features = {},
                    const std::vector<std::string>& passes = {});

  static CaseTags of(const Recipe& recipe, const std::vector<std::string>& passes);
  // Nothing if a name is unknown.
  static std::optional<CaseTags> named(const std::vector<std::string>& names);

  [[nodiscard]] const Bits& bits() const { return bits_; }
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::size_t count() const { return bits_.count(); }
  // How many of these the other lacks.
  [[nodiscard]] std::size_t missingFrom(const CaseTags& other) const {
    return (bits_ & ~other.bits_).count();
  }
  [[nodiscard]] bool within(const CaseTags& other) const { return (bits_ & ~other.bits_).none(); }
  // Whether a finding with the other marks probably has the same cause as one with these. Reduction
  // stops short now and then, so a few of these may be ones that the bug does not need.
  [[nodiscard]] bool explain(const CaseTags& other) const;

  // Whether they are unusual enough for two bugs to be unlikely to share them.
  [[nodiscard]] bool areTelling() const;

 private:
  Bits bits_;
};

}  // namespace cfgsmith
