#include "model/traits.hpp"

#include "model/analysis.hpp"
#include "support/error.hpp"

namespace cfgsmith {
namespace {

// Sets of blocks that several traits share.
template <class G>
struct Parts {
  using Set = typename G::Set;

  G& g;
  Set live = g.spread(g.entry, [&](BlockId block, const Set&) { return g.succ[block]; });
  Set loops = g.loops & g.reachable;
  Set switches = g.switches & g.reachable;
  Set selections = (g.selections - g.switches) & g.reachable;
  Set forks = filter(g.reachable, [&](BlockId block) { return !g.succ[block].atMostOne(); });
  Set latches = g.latches()(loops);
  Set inLoop = inside(loops);
  Set inSwitch = inside(switches);
  Set inSelection = inside(selections);
  Set inContinue = loops.gather(
      [&](BlockId loop) { return g.continueConstructs()(g.continueTarget[loop]) - g.only(loop); });

  [[nodiscard]] Set inside(const Set& heads) const {
    return heads.gather([&](BlockId head) {
      return g.dominated[head] - g.dominated(g.merge[head]) - g.only(head);
    });
  }

  // The blocks of a construct in `inner` that branch to what a header in `outer` declares.
  [[nodiscard]] Set leavers(const Set& inner, const Set& outer, const Table<Set>& declared) const {
    Table<Set> constructs(g.size);
    inner.forEach([&](BlockId head, bool) { constructs[head] = g.selectionConstructs()[head]; });
    return inner.gather([&](BlockId head) {
      // A branch that leaves one of them leaves those inside it too, which answer for it.
      return filter(constructs[head] - constructs(constructs[head] - g.only(head)),
                    [&](BlockId from) {
                      return g.succ[from].any([&](BlockId to) {
                        return !g.dominated[head].has(to) && declared[to].meets(outer);
                      });
                    });
    });
  }

  [[nodiscard]] Set repeaters(const Set& among) const {
    return filter(among, [&](BlockId from) { return g.repeatedTargets(from).some(); });
  }
};

template <class G>
struct TraitEntry {
  std::string_view name;
  typename G::Set (*blocks)(G&, const Parts<G>&);  // Those that show it.
};

// Campaigns store sets of these by position, so a new one goes last.
template <class G>
constexpr auto kTraits = [] {
  using P = const Parts<G>&;
  return std::to_array<TraitEntry<G>>({
      {"loop", [](G& g, P) { return g.loops; }},
      {"selection", [](G& g, P) { return g.selections - g.switches; }},
      {"switch", [](G& g, P) { return g.switches; }},
      {"loop-in-loop", [](G&, P p) { return p.loops & p.inLoop; }},
      {"loop-in-switch", [](G&, P p) { return p.loops & p.inSwitch; }},
      {"loop-in-selection", [](G&, P p) { return p.loops & p.inSelection; }},
      {"switch-in-loop", [](G&, P p) { return p.switches & p.inLoop; }},
      {"switch-in-switch", [](G&, P p) { return p.switches & p.inSwitch; }},
      {"selection-in-loop", [](G&, P p) { return p.selections & p.inLoop; }},
      {"construct-in-continue", [](G& g, P p) { return g.headers & p.inContinue; }},
      {"single-block-loop",
       [](G& g, P p) {
         return filter(p.loops, [&](BlockId loop) { return g.succ[loop].has(loop); });
       }},
      {"conditional-back-edge", [](G&, P p) { return p.latches & p.forks; }},
      {"conditional-exit", [](G& g, P p) { return p.forks - g.headers - p.latches; }},
      {"return-in-loop", [](G& g, P p) { return g.exits & p.inLoop; }},
      {"return-in-switch", [](G& g, P p) { return g.exits & p.inSwitch; }},
      {"loop-break-from-selection",
       [](G& g, P p) { return p.leavers(p.selections, p.loops, g.mergeOwners()); }},
      {"loop-break-from-switch",
       [](G& g, P p) { return p.leavers(p.switches, p.loops, g.mergeOwners()); }},
      {"continue-from-selection",
       [](G& g, P p) { return p.leavers(p.selections, p.loops, g.continueOwners()); }},
      {"continue-from-switch",
       [](G& g, P p) { return p.leavers(p.switches, p.loops, g.continueOwners()); }},
      {"switch-break-from-selection",
       [](G& g, P p) { return p.leavers(p.selections, p.switches, g.mergeOwners()); }},
      {"fall-through",
       [](G& g, P p) {
         return p.switches.gather([&](BlockId head) {
           return (g.succ[head] - g.merge[head]).gather([&](BlockId to) {
             return g.pred[to] - g.dominated[to] - g.only(head);
           });
         });
       }},
      {"default-only-switch",
       [](G& g, P p) {
         return filter(p.switches, [&](BlockId head) { return !g.hasSlots(head, 2); });
       }},
      {"repeated-target", [](G& g, P p) { return p.repeaters(g.reachable); }},
      {"early-join",
       [](G& g, P p) {
         const auto plain =
             g.reachable - g.merge(g.headers) - g.continueTargets() - g.switchTargets() - p.loops;
         return filter(plain,
                       [&](BlockId block) { return !(g.pred[block] & g.reachable).atMostOne(); });
       }},
      {"two-roles",
       [](G& g, P p) {
         return (g.merge(g.headers & g.reachable) | (g.continueTarget(p.loops) - p.latches)) &
                (g.headers | p.latches);
       }},
      {"unbranched-merge", [](G& g, P p) { return g.merge(g.headers & g.reachable) - p.live; }},
      {"unbranched-continue", [](G& g, P p) { return g.continueTarget(p.loops) - p.live; }},
      {"unreachable-block", [](G& g, P) { return g.blocks - g.reachable; }},
      {"endless-loop",
       [](G& g, P p) {
         return p.live - g.spread(g.exits, [&](BlockId to, const auto&) { return g.pred[to]; });
       }},
      {"deep-nesting",
       [](G& g, P p) {
         auto heads = g.headers & g.reachable;
         for (int depth = 1; depth < 5; ++depth) heads = heads & p.inside(heads);
         return heads;
       }},
      {"equal-labels", [](G& g, P p) { return p.repeaters(g.reachable - g.switches); }},
  });
}();

constexpr auto kTraitNames = [] {
  const auto& traits = kTraits<Structure<SmallGraph>>;
  std::array<std::string_view, traits.size()> names{};
  std::ranges::transform(traits, names.begin(), [](const auto& trait) { return trait.name; });
  return names;
}();
static_assert(kTraitNames.size() <= TraitSet().size());

}  // namespace

std::span<const std::string_view> traitNames() { return kTraitNames; }

TraitSet traitsNamed(std::initializer_list<std::string_view> names) {
  TraitSet traits;
  for (const std::string_view name : names) {
    const auto* const found = std::ranges::find(kTraitNames, name);
    if (found == kTraitNames.end()) throw InputError("'{}' is not a trait", name);
    traits.set(static_cast<std::size_t>(found - kTraitNames.begin()));
  }
  return traits;
}

TraitSet traitsOf(const Graph& graph) {
  return analyse(graph, []<class G>(G& structure, auto) {
    const Parts<G> parts{structure};
    TraitSet traits;
    for (std::size_t index = 0; index < kTraitNames.size(); ++index) {
      traits[index] = kTraits<G>[index].blocks(structure, parts).some();
    }
    return traits;
  });
}

std::vector<BlockId> blocksWithTrait(const Graph& graph, std::size_t trait) {
  return analyse(graph, [&]<class G>(G& structure, auto originalId) {
    std::vector<BlockId> found;
    kTraits<G>.at(trait).blocks(structure, Parts<G>{structure}).forEach([&](BlockId block, bool) {
      found.push_back(originalId(block));
    });
    return found;
  });
}

Profile Profile::of(const Graph& graph) {
  Profile profile;
  for (const Block& block : graph.blocks) {
    profile.loops += block.kind == Kind::Loop ? 1 : 0;
    profile.selections += block.kind == Kind::Selection ? 1 : 0;
    profile.switches += block.kind == Kind::Switch ? 1 : 0;
    profile.returns += block.succ.empty() ? 1 : 0;
  }
  return profile;
}

std::uint32_t nestingDepth(const Graph& graph) {
  const DominatorTree tree(structuralEdges(graph), graph.entry);
  std::vector<std::uint32_t> depth(graph.size());
  for (const BlockId block : std::span(tree.order).subspan(1)) {
    const Block& parent = graph[tree.parent[block]];
    depth[block] = depth[tree.parent[block]] + (parent.isHeader() && parent.merge != block ? 1 : 0);
  }
  return std::ranges::max(depth);
}

}  // namespace cfgsmith
