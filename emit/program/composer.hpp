#pragma once

#include <absl/container/flat_hash_set.h>

#include "emit/program/program.hpp"

namespace cfgsmith {

// A variable that statements draw on.
struct PoolVariable {
  VariableId id;
  std::uint32_t key;           // The same whatever else the program has.
  std::uint32_t activity = 0;  // The percentage of blocks that assign it.
  bool isResult = false;       // Its last value is stored in a cell.
  bool isOperand = true;       // Otherwise only its own assignments read it.
};

// The counter of a regular loop, and the values that it takes inside that loop.
struct Sweep {
  VariableId counter;
  std::int64_t lowest;
  std::int64_t highest;
};

// Adds operations to a program, in one block at a time. A statement is a few operations that draw
// from a stream of their own, so that the reducer can take away any one and leave the rest.
//
// Arguments that draw must be in braces, where C++ fixes their order.
class Composer {
 public:
  Composer(const Recipe& source, Program& target);

  void enterFunction(std::uint32_t index);
  void enterBlock(BlockId id);

  [[nodiscard]] Function& function() const { return program.functions[functionIndex]; }
  [[nodiscard]] const BlockPlan& plan() const { return function().plans[block]; }
  [[nodiscard]] BlockBody& body() const { return function().bodies[block]; }
  [[nodiscard]] std::uint32_t code() const { return function().firstCode + block; }
  [[nodiscard]] ValueType typeOf(ValueId value) const { return program.operations[value].type; }
  [[nodiscard]] bool has(Feature feature) const { return program.features.has(feature); }
  // The rest of this block's stream for a feature, if the block gets it.
  [[nodiscard]] std::optional<Random> sometimes(Feature feature, std::uint32_t odds) const {
    return recipe.sometimes(functionIndex, block, feature, odds);
  }
  // Notes that a feature has left its mark.
  void use(Feature feature);
  // Whether the current statement is to use a feature.
  bool tries(Feature feature, std::uint32_t odds);
  // The same, with a stream of its own for the feature, which leaves the statement's as it was.
  std::optional<Random> triesAside(Feature feature, std::uint32_t odds);

  ValueId add(const Operation& operation);
  ValueId declare(const Operation& operation);
  // Makes a value at the start of the function, the first time that it is asked for.
  template <class Make>
  ValueId inPrologue(std::string_view name, Make make) {
    if (const auto known = prologueValues_.find(name); known != prologueValues_.end())
      return known->second;
    std::vector<ValueId>* const outer = std::exchange(place_, &function().prologue);
    const ValueId value = make();
    place_ = outer;
    return prologueValues_[name] = value;
  }
  // The first of `count` cells with this name, which are added on first use.
  std::uint32_t cellsNamed(const std::string& name, std::uint32_t count = 1);

  // Keys for what belongs to the function, and for what belongs to the block.
  [[nodiscard]] std::uint32_t keyInFunction(Feature feature, std::uint32_t ordinal) const;
  [[nodiscard]] std::uint32_t keyInBlock(std::uint32_t subject) const;
  [[nodiscard]] Random streamFor(std::uint32_t key) const {
    return {recipe.seed, ~std::uint64_t{key}};
  }
  // Draws from that key's stream from now on. False if the recipe omits it.
  bool begin(std::uint32_t key);

  // One of the pool's variables that pass the test. Taking others away does not change the pick.
  template <class Suits>
  const PoolVariable* pick(Suits suits) {
    const std::uint64_t salt = random.next();
    const PoolVariable* best = nullptr;
    std::uint64_t highest = 0;
    for (const PoolVariable& entry : pool) {
      const std::uint64_t bid = Random(salt + entry.key).next();
      if (bid >= highest && suits(entry)) std::tie(best, highest) = std::pair(&entry, bid);
    }
    return best;
  }
  [[nodiscard]] const TestVariable& variable(const PoolVariable& entry) const {
    return program.variables[entry.id];
  }
  // What one of the nearer dominators has noted, if anything.
  ValueId fromDominator(const std::vector<ValueId>& byBlock);

  const Recipe& recipe;
  Program& program;
  std::uint32_t functionIndex = 0;
  BlockId block = 0;
  std::optional<DominatorTree> dominators;
  Random random{0};
  std::vector<PoolVariable> pool;
  std::vector<Sweep> sweeps;          // Of the loops around the block, outermost first.
  std::vector<ValueId> lastAssigned;  // By block: a scalar.
  std::vector<ValueId> shown;         // Words for the block's next trace word.
  ValueId position = kNoValue;        // Where that word goes.

 private:
  std::vector<ValueId>* place_ = nullptr;
  absl::flat_hash_set<std::uint32_t> omitted_;
  absl::flat_hash_map<std::string_view, ValueId> prologueValues_;
  absl::flat_hash_map<std::string, std::uint32_t> cells_;
};

}  // namespace cfgsmith
