// The model's names, bound to the same functions that the built-in rules use.
#include "alloy/world.hpp"

#include "model/analysis.hpp"

namespace cfgsmith::alloy {
namespace {

using Arguments = std::span<const Relation* const>;

// Converts between a back end's sets and Alloy's relations.
template <class G>
struct Bridge {
  using Set = typename G::Set;

  G& g;
  Arguments arguments;

  [[nodiscard]] Set argument(std::size_t index = 0) const {
    Set result;
    for (const auto& [atom, present] : arguments[index]->between(0, g.size)) {
      if constexpr (std::is_same_v<typename G::Bool, bool>) {
        result.append(static_cast<BlockId>(atom), present.isTrue());
      } else {
        result.append(static_cast<BlockId>(atom), present);
      }
    }
    return result;
  }

  static void appendRow(Tuple head, const Set& row, Relation& result) {
    row.forEach(
        [&](BlockId block, Bit present) { result.append(concatenated(head, block), present); });
  }
  static Relation set(const Set& blocks) {
    Relation result;
    appendRow(0, blocks, result);
    return result;
  }
  template <class Row>
  [[nodiscard]] Relation rows(Row row) const {
    Relation result;
    for (BlockId from = 0; from < g.size; ++from) {
      appendRow(from, row(from), result);
      requireRoom(result.members().size());
    }
    return result;
  }
  [[nodiscard]] Relation table(const Table<Set>& relation) const {
    return rows([&](BlockId from) -> const Set& { return relation[from]; });
  }
  template <class Slot>
  [[nodiscard]] Relation sequences(Slot slot) const {
    Relation result;
    for (BlockId from = 0; from < g.size; ++from) {
      for (std::uint32_t index = 0; index < g.slotCount(from); ++index) {
        appendRow(concatenated(from, integerAtom(index)), slot(from, index), result);
      }
    }
    return result;
  }

  // The i-th entry holds the back-edge targets that a block lists more than i times.
  [[nodiscard]] Set backEdgeSlot(BlockId from, std::size_t index) const {
    std::vector<Set> listed(index + 1);
    for (std::size_t slot = 0; slot < g.slotCount(from); ++slot) {
      const Set target = g.slot(from, slot) & g.backEdges()[from];
      for (std::size_t times = index; times > 0; --times) {
        listed[times] = listed[times] | (listed[times - 1] & target);
      }
      listed[0] = listed[0] | target;
    }
    return listed[index];
  }

  [[nodiscard]] Set reachedAvoiding(const Set& start, const Set& avoided) const {
    const Set passable = g.reachable - avoided;
    return g.spread(start, [&](BlockId block, const Set&) {
      return g.structuralSucc[block].when(passable.has(block));
    }) - avoided;
  }

  // The model follows no edge out of an unreachable block when it looks for an exit.
  [[nodiscard]] Set postDominated(BlockId block) const {
    const Set dead = g.blocks - g.reachable;
    const Set ancestors = g.spread(G::only(block).when(dead.some()),
                                   [&](BlockId to, const Set&) { return g.structuralPred[to]; });
    return g.postDominated(block) | ((ancestors & dead) - (g.exits - G::only(block)));
  }

  [[nodiscard]] Relation nested(const Set& heads, Set (G::*inner)(BlockId)) const {
    return rows([&](BlockId outer) { return (g.*inner)(outer).when(heads.has(outer)); });
  }

  // An innermost-of function called with a set: the heads that hold all of it, and of which it is
  // not all in a deeper construct.
  [[nodiscard]] Relation innermost(const Table<Set>& owners, const Table<Set>& constructs) const {
    const Set blocks = argument();
    return set(
        filter(owners(blocks), [&](BlockId head) { return blocks.within(constructs[head]); }));
  }
};

template <class G>
struct Entry {
  Word word;
  Relation (*value)(G&, const Bridge<G>&);
};

template <class G>
constexpr auto kPlainEntries = [] {
  using B = const Bridge<G>&;
  return std::to_array<Entry<G>>({
      {{"Block", 1}, [](G& g, B b) { return b.set(g.blocks); }},
      {{"EntryBlock", 1}, [](G& g, B b) { return b.set(g.entry); }},
      {{"HeaderBlock", 1}, [](G& g, B b) { return b.set(g.headers); }},
      {{"LoopHeader", 1}, [](G& g, B b) { return b.set(g.loops); }},
      {{"SelectionHeader", 1}, [](G& g, B b) { return b.set(g.selections); }},
      {{"SwitchBlock", 1}, [](G& g, B b) { return b.set(g.switches); }},
      {{"branch", 3},
       [](G& g, B b) {
         return b.sequences([&](BlockId from, auto i) { return g.slot(from, i); });
       }},
      {{"merge", 2}, [](G& g, B b) { return b.table(g.merge); }},
      {{"continue", 2}, [](G& g, B b) { return b.table(g.continueTarget); }},
      {{"branchSet", 2}, [](G& g, B b) { return b.table(g.succ); }},
      {{"exitBlocks", 1}, [](G& g, B b) { return b.set(g.exits); }},
  });
}();
static_assert(kPlainEntries<Encoding>.size() == kPlainWords);

template <class G>
constexpr auto kDerivedEntries = [] {
  using B = const Bridge<G>&;
  return std::to_array<Entry<G>>({
      {{"StructurallyReachableBlock", 1}, [](G& g, B b) { return b.set(g.reachable); }},
      {{"StructurallyUnreachableBlock", 1},
       [](G& g, B b) { return b.set(g.blocks - g.reachable); }},
      {{"stucturalBranch", 2}, [](G& g, B b) { return b.table(g.structuralSucc); }},
      {{"MetaReachableFromWithoutPassingThrough", 1, 2},
       [](G&, B b) { return b.set(b.reachedAvoiding(b.argument(0), b.argument(1))); }},
      {{"structurallyDominates", 2}, [](G& g, B b) { return b.table(g.dominated); }},
      {{"strictlyStructurallyDominates", 2},
       [](G& g, B b) { return b.rows([&](BlockId a) { return g.dominated[a] - g.only(a); }); }},
      {{"structurallyPostDominates", 2},
       [](G&, B b) { return b.rows([&](BlockId block) { return b.postDominated(block); }); }},
      {{"backEdgeSeq", 3},
       [](G&, B b) {
         return b.sequences([&](BlockId from, auto i) { return b.backEdgeSlot(from, i); });
       }},
      {{"backEdge", 2}, [](G& g, B b) { return b.table(g.backEdges()); }},
      {{"selectionConstruct", 1, 1},
       [](G& g, B b) { return b.set(g.selectionConstruct(b.argument())); }},
      {{"continueConstruct", 1, 1},
       [](G& g, B b) { return b.set(g.continueConstruct(b.argument())); }},
      {{"loopConstruct", 1, 1}, [](G& g, B b) { return b.set(g.loopConstruct(b.argument())); }},
      {{"caseConstruct", 1, 1}, [](G& g, B b) { return b.set(g.caseConstruct(b.argument())); }},
      {{"constructHeader", 1}, [](G& g, B b) { return b.set(g.constructHeaders()); }},
      {{"contains", 2}, [](G& g, B b) { return b.table(g.contains()); }},
      {{"exitEdge", 2}, [](G& g, B b) { return b.table(g.exitEdges()); }},
      {{"outerInner", 2},
       [](G& g, B b) { return b.nested(g.constructHeaders(), &G::nestedHeaders); }},
      {{"outerInnerLoop", 2}, [](G& g, B b) { return b.nested(g.loops, &G::nestedLoops); }},
      {{"outerInnerSW", 2}, [](G& g, B b) { return b.nested(g.switches, &G::nestedSwitches); }},
      {{"outerInnerContinue", 2},
       [](G& g, B b) { return b.nested(g.blocks, &G::nestedContinues); }},
      {{"innermostLoop", 1, 1},
       [](G& g, B b) { return b.innermost(g.innermostLoop(), g.loopConstructs()); }},
      {{"innermostContinue", 1, 1},
       [](G& g, B b) { return b.innermost(g.innermostContinue(), g.continueConstructs()); }},
      {{"innermostOpSwitch", 1, 1},
       [](G& g, B b) {
         // Unlike the other two, this one holds vacuously of an empty set.
         const auto childless = [&](BlockId head) { return !g.nestedSwitches(head).some(); };
         return b.innermost(g.innermostSwitch(), g.selectionConstructs()) |
                b.set(filter(g.switches.when(!b.argument().some()), childless));
       }},
      {{"innermostConstructHeader", 1, 1},
       [](G& g, B b) { return b.set(g.innermostHeader(b.argument())); }},
      {{"innermostConstr", 1, 1},
       [](G& g, B b) { return b.set(g.innermostConstruct(b.argument())); }},
  });
}();

template <class G>
constexpr const Entry<G>& entry(std::size_t word) {
  return word < kPlainWords ? kPlainEntries<G>[word] : kDerivedEntries<G>[word - kPlainWords];
}

constexpr auto kWords = [] {
  std::array<Word, kPlainWords + kDerivedEntries<Encoding>.size()> words{};
  for (std::size_t word = 0; word < words.size(); ++word) words[word] = entry<Encoding>(word).word;
  return words;
}();

template <class G>
World boundTo(G& g) {
  return {[&g](std::size_t word, Arguments arguments) {
            return entry<G>(word).value(g, {g, arguments});
          },
          [&g](PredicateId id) -> Bit { return holds(g, id); }};
}

}  // namespace

std::span<const Word> vocabulary() { return kWords; }

World worldOf(Encoding& encoding) { return boundTo(encoding); }

World plainWorldOf(GraphVariables& graph) {
  return {[&graph](std::size_t word, Arguments) {
    return kPlainEntries<GraphVariables>.at(word).value(graph, {graph, {}});
  }};
}

bool withWorldOf(const Graph& graph, const std::function<bool(const World&)>& use) {
  return analyse(graph, [&](auto& structure, auto originalId) {
    World world = boundTo(structure);
    world.block = originalId;
    return use(world);
  });
}

}  // namespace cfgsmith::alloy
