#pragma once

#include <optional>

#include "model/relations.hpp"
#include "solver/space.hpp"
#include "solver/symbolic_set.hpp"

namespace cfgsmith {

// The back end that answers with circuits, for whichever graph of a space its variables spell.
class SymbolicGraph : public Relations<SymbolicSet> {
 public:
  SymbolicGraph(Circuit& circuit, const Space& space);

  // The variables spell a graph of the space. Every other answer relies on this.
  [[nodiscard]] Bit wellFormed() const { return wellFormed_; }

  [[nodiscard]] std::size_t slotCount(BlockId block) const { return slots_[block].size(); }
  [[nodiscard]] const Set& slot(BlockId block, std::size_t index) const {
    return index < slotCount(block) ? slots_[block][index] : nothing_;
  }
  [[nodiscard]] Bit isKind(BlockId block, Kind kind) const {
    return kinds_[block].has(static_cast<BlockId>(kind));
  }

  const Set& postDominated(BlockId block);

  template <class Step>
  [[nodiscard]] Set spread(Set found, Step step) const {
    for (BlockId round = 0; round < size; ++round) {
      found = found | found.gather([&](BlockId block) { return step(block, found); });
    }
    return found;
  }

  // The block that the variables spell, given the value of each.
  template <class ValueOf>
  [[nodiscard]] Block decode(BlockId id, ValueOf valueOf) const {
    const auto chosen = [&](const Set& options) {
      const auto found = std::ranges::find_if(options.members(), valueOf, &Set::Member::present);
      return found == options.members().end() ? kNoBlock : found->element;
    };
    Block block{
        static_cast<Kind>(chosen(kinds_[id])), {}, chosen(merge[id]), chosen(continueTarget[id])};
    for (const Set& options : slots_[id]) {
      if (const BlockId target = chosen(options); target != kNoBlock) block.succ.push_back(target);
    }
    return block;
  }

  // Calls visit(bit) for each variable that is true when they spell this block.
  template <class Visit>
  void forEachChoice(BlockId id, const Block& block, Visit visit) const {
    visit(isKind(id, block.kind));
    if (block.isHeader()) visit(merge[id].has(block.merge));
    if (block.kind == Kind::Loop) visit(continueTarget[id].has(block.continueTarget));
    for (std::size_t index = 0; index < block.succ.size(); ++index) {
      visit(slot(id, index).has(block.succ[index]));
    }
  }

 private:
  Set chooseOne(Circuit& circuit, std::span<const BlockId> options, std::optional<Bit> chosen);
  void addBlock(Circuit& circuit, BlockId id, const Space& space);
  void orderBlocks(bool allReachable);
  void findDominators();
  [[nodiscard]] Set reaching(const Table<Set>& edges, const Set& goals, BlockId avoided) const;

  bool reducible_;
  Bit wellFormed_ = true;
  Set nothing_;
  std::vector<Set> kinds_;
  std::vector<std::vector<Set>> slots_;
  std::vector<std::optional<Set>> postDominated_;
};

}  // namespace cfgsmith
