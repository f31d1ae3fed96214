// The switches of a test program. A campaign varies them per test, and the reducer turns them off.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string>
#include <vector>

namespace cfgsmith {

class Random;

enum class Feature : std::uint8_t {
  Phi,
  BufferState,
  Values,
  Rotation,
  DominatingUses,
  SilentBlocks,
  Constants,
  SpecConstants,
  UniformConditions,
  CountedLoops,
  DeadArms,
  Calls,
  ControlMasks,
  BranchWeights,
  SparseLiterals,
  WideLiterals,
  AnyBlockOrder,
  Workgroups,
  Lockstep,
  Barriers,
  Ballots,
  Fragment,
  Kill,
  Terminate,
  Demote,
  Vertex,
  StageOutputs,
  Derivatives,
  HelperInvocations,
  SubgroupOperations,
  SpecOperations,
  DebugLines,
  LoopGuards,
  // Those from here to Copies are the data flow, and each needs this one.
  SparseVariables,
  MinimalPhis,
  ManyVariables,
  ComputedConditions,
  RelatedConditions,
  Booleans,
  Selects,
  Induction,
  Floats,
  Vectors,
  Structs,
  Arrays,
  Int16,
  Int64,
  PointerPhis,
  PrivateVariables,
  OutParameters,
  Undef,
  Initialisers,
  Decorations,
  DebugInfo,
  Atomics,
  Aliasing,
  Images,
  RegularLoops,
  IrregularCounters,
  MixedSigns,
  RareOperations,
  Copies,
  // It is never drawn: a campaign gives it to the tests that it packs.
  HashedPath,
};

enum class ShaderStage : std::uint8_t { Compute, Vertex, Fragment };

struct FeatureInfo {
  std::string_view name;
  std::uint32_t percent;  // How often a campaign turns it on; for data flow, once that is on.
  bool portable;          // One compute function, every edge steerable, on any Vulkan 1.0 device.
};

// In the order of the enumeration. The percentages follow what bench/yield.cpp measures.
inline constexpr auto kFeatures = std::to_array<FeatureInfo>({
    {"phi", 50, true},
    {"buffer-state", 15, false},
    {"values", 30, true},
    {"rotation", 25, true},
    {"dominating-uses", 25, true},
    {"silent-blocks", 30, false},
    {"constants", 25, false},
    {"spec-constants", 20, false},
    {"uniform-conditions", 10, false},
    {"counted-loops", 40, false},
    {"dead-arms", 15, false},
    {"calls", 30, false},
    {"control-masks", 40, true},
    {"branch-weights", 5, true},
    {"sparse-literals", 12, true},
    {"wide-literals", 6, false},
    {"any-block-order", 30, true},
    {"workgroups", 6, true},
    {"lockstep", 5, false},
    {"barriers", 5, false},
    {"ballots", 6, false},
    {"fragment", 3, false},
    {"kill", 10, false},
    {"terminate", 4, false},
    {"demote", 6, false},
    {"vertex", 4, false},
    {"stage-outputs", 3, false},
    {"derivatives", 2, false},
    {"helper-invocations", 1, false},
    {"subgroup-operations", 5, false},
    {"spec-operations", 8, false},
    {"debug-lines", 6, true},
    {"loop-guards", 10, false},
    {"sparse-variables", 42, true},
    {"minimal-phis", 40, true},
    {"many-variables", 3, true},
    {"computed-conditions", 45, false},
    {"related-conditions", 25, false},
    {"booleans", 30, true},
    {"selects", 25, true},
    {"induction", 45, false},
    {"floats", 15, true},
    {"vectors", 12, true},
    {"structs", 10, true},
    {"arrays", 12, true},
    {"int16", 6, false},
    {"int64", 6, false},
    {"pointer-phis", 5, false},
    {"private-variables", 12, true},
    {"out-parameters", 8, false},
    {"undef", 20, true},
    {"initialisers", 15, true},
    {"decorations", 10, true},
    {"debug-info", 6, false},
    {"atomics", 7, true},
    {"aliasing", 10, true},
    {"images", 4, false},
    {"regular-loops", 8, false},
    {"irregular-counters", 15, false},
    {"mixed-signs", 12, true},
    {"rare-operations", 10, true},
    {"copies", 12, true},
    {"hashed-path", 0, false},
});

class Features {
 public:
  using Bits = std::bitset<kFeatures.size()>;

  Features(Bits bits = {}) : bits_(bits) {}  // NOLINT(google-explicit-constructor)
  Features(std::initializer_list<Feature> features) {
    for (const Feature feature : features) set(feature);
  }

  // Throws an InputError for a name that is unknown.
  static Features named(const std::vector<std::string>& names);
  static Features draw(Random& random, bool portableOnly);

  [[nodiscard]] bool has(Feature feature) const { return bits_[static_cast<std::size_t>(feature)]; }
  void set(Feature feature, bool on = true) { bits_[static_cast<std::size_t>(feature)] = on; }
  [[nodiscard]] ShaderStage stage() const {
    return has(Feature::Fragment) ? ShaderStage::Fragment
           : has(Feature::Vertex) ? ShaderStage::Vertex
                                  : ShaderStage::Compute;
  }
  [[nodiscard]] const Bits& bits() const { return bits_; }
  [[nodiscard]] std::vector<std::string> names() const;

  [[nodiscard]] bool meets(const Features& others) const { return (bits_ & others.bits_).any(); }
  [[nodiscard]] Features without(const Features& others) const { return bits_ & ~others.bits_; }
  // With all that these bring into a module.
  [[nodiscard]] Features withImplied() const;
  // Without a feature, and any that would bring it back.
  [[nodiscard]] Features less(Feature unwanted) const;
  // With what these need turned on, and what cannot go with them turned off.
  [[nodiscard]] Features consistent() const;

  Features operator|(const Features& others) const { return bits_ | others.bits_; }
  bool operator==(const Features&) const = default;

 private:
  Bits bits_;
};

// `sparse-variables`, and all that need it.
inline const Features kDataFlow =
    Features(~Features::Bits() << static_cast<std::size_t>(Feature::SparseVariables))
        .without({Feature::HashedPath});

// Those that need a whole entry point or pipeline, and so cannot go with `hashed-path`.
inline const Features kNeedsOwnPipeline{Feature::BufferState,
                                        Feature::Workgroups,
                                        Feature::Lockstep,
                                        Feature::Barriers,
                                        Feature::Ballots,
                                        Feature::Fragment,
                                        Feature::Kill,
                                        Feature::Terminate,
                                        Feature::Demote,
                                        Feature::Vertex,
                                        Feature::StageOutputs,
                                        Feature::Derivatives,
                                        Feature::HelperInvocations,
                                        Feature::SubgroupOperations,
                                        Feature::PointerPhis,
                                        Feature::DebugInfo,
                                        Feature::Images};

// What `--features` asks for: `portable` or `any` for a random mix, `none`, or a list.
class FeatureChoice {
 public:
  // Throws an InputError for a name that is unknown.
  explicit FeatureChoice(const std::string& text);

  [[nodiscard]] const Features& named() const { return named_; }
  // A random mix has none of `unwanted`. Unless portable, it keeps the calls of a real shader.
  [[nodiscard]] Features draw(Random& random, const Features& unwanted, bool hasCalls) const;

 private:
  bool isPortable_;
  bool isRandom_;
  Features named_;
};

}  // namespace cfgsmith
