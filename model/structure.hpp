// The model's functions, over any back end. They mean exactly what Alloy makes of them: several
// are declared for one block but called with a set, which is not the union of the single results.
#pragma once

#include <array>
#include <optional>
#include <type_traits>

#include "model/relations.hpp"

namespace cfgsmith {

template <class BackEnd>
class Structure : public BackEnd {
 public:
  using Set = typename BackEnd::Set;
  using Bool = typename BackEnd::Bool;
  using Relation = Table<Set>;
  using BackEnd::BackEnd;
  using BackEnd::continueTarget;
  using BackEnd::dominated;
  using BackEnd::headers;
  using BackEnd::loops;
  using BackEnd::merge;
  using BackEnd::pred;
  using BackEnd::reachable;
  using BackEnd::selections;
  using BackEnd::succ;
  using BackEnd::switches;

  static Set only(BlockId block) { return Set::only(block); }

  // The blocks at which a rule failed, innermost quantifier first.
  absl::InlinedVector<BlockId, 4> culprits;

  // The universal quantifier of rules. Never negate it: it records where it fails.
  template <class Test>
  Bool each(const Set& domain, Test test) {
    return !domain.any([&](BlockId block) {
      const Bool holds = test(block);
      if constexpr (std::is_same_v<Bool, bool>) {
        if (!holds) culprits.push_back(block);
      }
      return !holds;
    });
  }
  Bool none(const Set& offenders) {
    return each(offenders, [](BlockId) { return Bool(false); });
  }

  // In a large graph, only the part that matters() picks out, which must give the same verdict.
  template <class Matters>
  static Set narrowed(const Set& blocks, Matters matters) {
    if constexpr (Relation::kIsIndexed) return matters();
    return blocks;
  }

  Bool hasSlots(BlockId block, std::size_t atLeast) {
    return this->slot(block, atLeast - 1).some();
  }

  // The targets that a block lists more than once.
  Set repeatedTargets(BlockId block) {
    Set seen;
    Set repeated;
    for (std::size_t index = 0; index < this->slotCount(block); ++index) {
      repeated = repeated | (seen & this->slot(block, index));
      seen = seen | this->slot(block, index);
    }
    return repeated;
  }

  const Relation& mergeOwners() { return transposed(mergeOwners_, merge); }
  const Relation& continueOwners() { return transposed(continueOwners_, continueTarget); }

  // The sources of the back edges to each block.
  const Relation& latches() {
    return tabulated(latches_, reachable, [&](BlockId to) { return pred[to] & dominated[to]; });
  }
  const Relation& backEdges() { return transposed(backEdges_, latches()); }

  const Set& continueTargets() {
    if (!continueTargets_) continueTargets_ = continueTarget(loops);
    return *continueTargets_;
  }
  const Set& switchTargets() {
    if (!switchTargets_) switchTargets_ = succ(switches);
    return *switchTargets_;
  }
  const Set& caseHeads() {
    if (!caseHeads_) caseHeads_ = switchTargets() - merge(switches);
    return *caseHeads_;
  }
  const Set& constructHeaders() {
    if (!constructHeaders_) constructHeaders_ = headers | continueTargets() | caseHeads();
    return *constructHeaders_;
  }

  Set dominatedByAll(const Set& members) {
    return reachable - members.gather([&](BlockId block) { return reachable - dominated[block]; });
  }

  Set selectionConstruct(const Set& members) {
    const Set heads = members & selections;
    return dominated(heads) - dominated(merge(heads));
  }
  Set continueConstruct(const Set& members) {
    return dominated(members & continueTargets()) & beforeLatches()(members);
  }
  Set loopConstruct(const Set& members) {
    const Set heads = members & loops;
    return dominated(heads) - continueConstruct(continueTarget(heads)) - dominated(merge(heads));
  }
  Set caseConstruct(const Set& targets) {
    const Set owners = pred(targets) & switches;
    const Set ends = merge(owners);
    return (dominatedByAll(targets) - dominatedByAll(ends))
        .when(owners.some() && !same(ends, targets));
  }

  // The construct of each single block.
  const Relation& selectionConstructs() {
    return pointwise(selectionConstructs_, selections, &Structure::selectionConstruct);
  }
  const Relation& continueConstructs() {
    return pointwise(continueConstructs_, continueTargets(), &Structure::continueConstruct);
  }
  const Relation& loopConstructs() {
    return pointwise(loopConstructs_, loops, &Structure::loopConstruct);
  }
  const Relation& caseConstructs() {
    return pointwise(caseConstructs_, switchTargets(), &Structure::caseConstruct);
  }
  // No block heads both a loop and a selection, so one table holds the two.
  const Relation& headedConstructs() {
    return tabulated(headedConstructs_, headers, [&](BlockId head) {
      return loopConstructs()[head] | selectionConstructs()[head];
    });
  }

  // What lies in any construct of a block, itself aside.
  Set enclosedBlocks(BlockId outer) {
    return (headedConstructs()[outer] | continueConstructs()[outer] | caseConstructs()[outer]) -
           only(outer);
  }
  Set nestedHeaders(BlockId outer) { return enclosedBlocks(outer) & constructHeaders(); }
  Set nestedLoops(BlockId outer) { return (loopConstructs()[outer] - only(outer)) & loops; }
  Set nestedSwitches(BlockId outer) {
    return (selectionConstructs()[outer] - only(outer)) & switches;
  }
  Set nestedContinues(BlockId outer) {
    return (continueConstructs()[outer] - only(outer)) & continueTargets();
  }

  const Relation& innermostLoop() { return transposed(innermostLoop_, loopRegions()); }
  const Relation& innermostContinue() {
    return owners(innermostContinue_, continueTargets(), [&](BlockId head) {
      return continueConstructs()[head] - constructOfNestedContinues(head);
    });
  }
  const Relation& innermostSwitch() { return transposed(innermostSwitch_, switchRegions()); }

  // A merge block has every loop or switch around it as an innermost one, so in a deep nest those
  // two tables are huge. These give one row, from which they may leave out what is not wanted().
  template <class Wanted>
  decltype(auto) innermostLoopsOf(BlockId block, Wanted wanted) {
    if constexpr (Relation::kIsIndexed) {
      return loopRegions().mayMeet(wanted(), only(block));
    } else {
      return innermostLoop()[block];
    }
  }
  template <class Wanted>
  decltype(auto) innermostSwitchesOf(BlockId block, Wanted wanted) {
    if constexpr (Relation::kIsIndexed) {
      return switchRegions().mayMeet(wanted(), only(block));
    } else {
      return innermostSwitch()[block];
    }
  }

  // A construct holds its plain blocks, and the construct headers one of whose constructs it holds.
  const Relation& contains() {
    return tabulated(contains_, reachable, [&](BlockId outer) {
      return held(headedConstructs()[outer]) | held(continueConstructs()[outer]) |
             held(caseConstructs()[outer]);
    });
  }

  const Relation& innermostHeaders() {
    return owners(innermostHeaders_, constructHeaders(), [&](BlockId head) {
      const Set& inside = contains()[head];
      return inside - additive(heldByHeaders_, inside - only(head), [&](const Set& others) {
               return contains()(others & constructHeaders());
             });
    });
  }
  Set innermostHeader(const Set& members) {
    return filter(innermostHeaders()(members),
                  [&](BlockId head) { return members.within(contains()[head]); });
  }

  // What is common to those constructs of the innermost header that hold all of `members`.
  Set innermostConstruct(const Set& members) {
    const Set heads = innermostHeader(members);
    Set outside;
    for (const Set& construct : {loopConstruct(heads), selectionConstruct(heads),
                                 continueConstruct(heads), caseConstruct(heads)}) {
      outside = outside | (reachable - construct).when(members.within(construct));
    }
    return reachable - outside;
  }

  const Relation& exitEdges() {
    return tabulated(exitEdges_, reachable, [&](BlockId from) {
      return (succ[from] - innermostConstruct(only(from))).when(innermostHeaders()[from].some());
    });
  }

 private:
  using Memo = std::optional<Relation>;

  template <class Row>
  const Relation& tabulated(Memo& memo, const Set& domain, Row row) {
    if (!memo) [[unlikely]] {
      fill(memo.emplace(this->size), domain, row);
    }
    return *memo;
  }

  template <class Row>
  [[gnu::noinline]] static void fill(Relation& table, const Set& domain, Row row) {
    domain.forEach([&](BlockId block, Bool member) { table[block] = row(block).when(member); });
  }

  // of(members), where that distributes over unions. With an index, a table of it is the faster.
  template <class Of>
  Set additive(Memo& memo, const Set& members, Of of) {
    if constexpr (!Relation::kIsIndexed) return of(members);
    return tabulated(memo, this->blocks, [&](BlockId block) { return of(only(block)); })(members);
  }

  const Relation& pointwise(Memo& memo, const Set& domain, Set (Structure::*of)(const Set&)) {
    return tabulated(memo, domain, [this, of](BlockId block) { return (this->*of)(only(block)); });
  }

  const Relation& transposed(Memo& memo, const Relation& relation) {
    if (!memo) memo.emplace(this->size).transpose(relation);
    return *memo;
  }

  // For each block, the heads whose region holds it.
  template <class Region>
  const Relation& owners(Memo& memo, const Set& heads, Region region) {
    if (memo) return *memo;
    Memo regions;
    return transposed(memo, tabulated(regions, heads, region));
  }

  const Relation& loopRegions() {
    return tabulated(loopRegions_, loops, [&](BlockId head) {
      return loopConstructs()[head] - constructOfNestedLoops(head);
    });
  }
  const Relation& switchRegions() {
    return tabulated(switchRegions_, switches, [&](BlockId head) {
      return selectionConstructs()[head] - constructOfNestedSwitches(head);
    });
  }

  // With an index, these three are multiplied out into parts that distribute over unions.
  Set constructOfNestedSwitches(BlockId outer) {
    if constexpr (!Relation::kIsIndexed) return selectionConstruct(nestedSwitches(outer));
    const Set inside = selectionConstructs()[outer] - only(outer);
    return additive(switchParts_[0], inside,
                    [&](const Set& members) { return dominated(members & switches); }) -
           additive(switchParts_[1], inside,
                    [&](const Set& members) { return dominated(merge(members & switches)); });
  }
  Set constructOfNestedContinues(BlockId outer) {
    if constexpr (!Relation::kIsIndexed) return continueConstruct(nestedContinues(outer));
    const Set inside = continueConstructs()[outer] - only(outer);
    return beforeLatches()(inside) & additive(underContinues_, inside, [&](const Set& members) {
             return dominated(members & continueTargets());
           });
  }
  Set constructOfNestedLoops(BlockId outer) {
    if constexpr (!Relation::kIsIndexed) return loopConstruct(nestedLoops(outer));
    // Merge blocks and continue constructs alternate in a nest, so only together are they few runs.
    const Set inside = loopConstructs()[outer] - only(outer);
    const auto afterLoopsOr = [&](Memo& memo, const Relation& ofTargets) {
      return additive(memo, inside, [&](const Set& members) {
        return ofTargets(continueTarget(members)) | dominated(merge(members & loops));
      });
    };
    const Set all = additive(loopParts_[0], inside,
                             [&](const Set& members) { return dominated(members & loops); });
    return all -
           (afterLoopsOr(loopParts_[1], dominated) & afterLoopsOr(loopParts_[2], beforeLatches()));
  }

  // For each continue target, what the back-edge blocks of its loops post-dominate.
  const Relation& beforeLatches() {
    return tabulated(beforeLatches_, continueTargets(), [&](BlockId target) {
      return latches()(continueOwners()[target]).gather([&](BlockId latch) -> decltype(auto) {
        return this->postDominated(latch);
      });
    });
  }

  // Whether test holds for one of the non-empty constructs that make a block a construct header.
  template <class Test>
  Bool anyConstruct(BlockId head, Test test) {
    const auto passes = [&](const Set& construct) { return construct.some() && test(construct); };
    return passes(headedConstructs()[head]) || passes(continueConstructs()[head]) ||
           (caseHeads().has(head) && passes(caseConstructs()[head]));
  }

  // Some of its blocks, including each construct header that has no construct within it.
  Set mayNotFit(const Set& construct) {
    if constexpr (!Relation::kIsIndexed) return construct;
    const auto needs = [&](BlockId head) {
      const Set nowhere = only(this->size);
      const Bool hasConstruct = anyConstruct(head, [](const Set&) { return Bool(true); });
      return enclosedBlocks(head) | only(head) | nowhere.when(!hasConstruct);
    };
    return tabulated(roomNeeded_, constructHeaders(), needs).mayLeave(construct, construct);
  }

  Set held(const Set& construct) {
    // Only a header that lies outside a construct of its own can be held from a distance.
    if (!displaced_) {
      displaced_ = filter(constructHeaders(), [&](BlockId head) {
        return anyConstruct(head, [&](const Set& own) { return !own.has(head); });
      });
    }
    const auto fits = [&](BlockId head) {
      return anyConstruct(head, [&](const Set& own) { return own.within(construct); });
    };
    const Set misfits = filter(mayNotFit(construct) & constructHeaders(),
                               [&](BlockId head) { return !fits(head); });
    return (construct - misfits) | filter(*displaced_, fits);
  }

  Memo mergeOwners_, continueOwners_, latches_, backEdges_, beforeLatches_;
  Memo selectionConstructs_, continueConstructs_, loopConstructs_, caseConstructs_;
  Memo headedConstructs_, contains_, heldByHeaders_, roomNeeded_, exitEdges_;
  Memo innermostLoop_, innermostContinue_, innermostSwitch_, innermostHeaders_;
  Memo loopRegions_, switchRegions_, underContinues_;
  std::array<Memo, 2> switchParts_;
  std::array<Memo, 3> loopParts_;
  std::optional<Set> continueTargets_, switchTargets_, caseHeads_, constructHeaders_, displaced_;
};

}  // namespace cfgsmith
