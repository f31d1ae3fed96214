#include "emit/program/composer.hpp"

#include <fmt/core.h>

namespace cfgsmith {

Composer::Composer(const Recipe& source, Program& target)
    : recipe(source), program(target), omitted_(source.omitted.begin(), source.omitted.end()) {
  program.operations.assign(1, {});
  program.variables.clear();
  program.cells.clear();
  for (Words* words : {&program.uniforms, &program.specialization, &program.parts}) words->clear();
  program.uses = {};
  program.readsInputs = false;
}

void Composer::enterFunction(std::uint32_t index) {
  functionIndex = index;
  const Graph& graph = function().graph;
  function().declarations.clear();
  function().prologue.clear();
  function().bodies.assign(graph.size(), {});
  dominators.emplace(branchEdges(graph), graph.entry);
  std::erase_if(pool, [&](const PoolVariable& entry) { return !variable(entry).isGlobal(); });
  sweeps.clear();
  lastAssigned.assign(graph.size(), kNoValue);
  prologueValues_.clear();
  block = graph.entry;
  place_ = &function().prologue;
}

void Composer::enterBlock(BlockId id) {
  constexpr std::size_t kUsualOperations = 16;
  block = id;
  place_ = &body().operations;
  place_->reserve(kUsualOperations);
}

void Composer::use(Feature feature) {
  program.uses.set(feature);
  body().uses.set(feature);
}

bool Composer::tries(Feature feature, std::uint32_t odds) {
  // The draw comes first, so that what follows is the same without the feature.
  if (!random.oneIn(odds) || !has(feature)) return false;
  use(feature);
  return true;
}

std::optional<Random> Composer::triesAside(Feature feature, std::uint32_t odds) {
  if (!has(feature)) return std::nullopt;
  Random aside(Random(random).next(), static_cast<std::uint64_t>(feature));
  if (!aside.oneIn(odds)) return std::nullopt;
  use(feature);
  return aside;
}

ValueId Composer::add(const Operation& operation) {
  const auto value = static_cast<ValueId>(program.operations.size());
  program.operations.push_back(operation);
  if (operation.kind->role != OperationKind::Role::Constant) place_->push_back(value);
  return value;
}

ValueId Composer::declare(const Operation& operation) {
  std::vector<ValueId>* const outer = std::exchange(place_, &function().declarations);
  const ValueId value = add(operation);
  place_ = outer;
  return value;
}

std::uint32_t Composer::cellsNamed(const std::string& name, std::uint32_t count) {
  const auto [known, isNew] =
      cells_.try_emplace(name, static_cast<std::uint32_t>(program.cells.size()));
  for (std::uint32_t index = 0; isNew && index < count; ++index)
    program.cells.push_back({count == 1 ? name : fmt::format("{}[{}]", name, index)});
  return known->second;
}

std::uint32_t Composer::keyInFunction(Feature feature, std::uint32_t ordinal) const {
  const std::uint32_t family = recipe.tagOf(functionIndex, function().graph.entry) / kMaxBlocks;
  return static_cast<std::uint32_t>(
      Random(family, std::uint64_t{ordinal} << 8 | static_cast<std::uint8_t>(feature)).next());
}

std::uint32_t Composer::keyInBlock(std::uint32_t subject) const {
  return static_cast<std::uint32_t>(
      Random(std::uint64_t{recipe.tagOf(functionIndex, block)} << 32 | subject).next());
}

bool Composer::begin(std::uint32_t key) {
  if (omitted_.contains(key)) return false;
  program.parts.push_back(key);
  // Its first number may have decided that there is such a statement.
  random = Random(streamFor(key).next());
  return true;
}

ValueId Composer::fromDominator(const std::vector<ValueId>& byBlock) {
  constexpr int kFurthest = 12;
  ValueId found = kNoValue;
  std::uint64_t coins = random.next();
  BlockId above = dominators->parent[block];
  for (int step = 0; step < kFurthest && above != kNoBlock; ++step) {
    if (byBlock[above] != kNoValue) {
      found = byBlock[above];
      coins >>= 1;
      if (coins % 2 == 0) break;
    }
    above = dominators->parent[above];
  }
  return found;
}

}  // namespace cfgsmith
