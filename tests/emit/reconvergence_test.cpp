// Checks ballots against a simulation of SPV_KHR_maximal_reconvergence (revision 2). It follows the
// text's own terms: tangles move through the graph, and wait at a label for whoever has not
// escaped.
#include <bit>
#include <map>

#include "emit/program/evaluator.hpp"
#include "emit/test.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {
namespace {

using Lanes = std::uint32_t;  // A bit for each invocation of a workgroup.

struct Stop {
  BlockId block;
  std::uint32_t position;
  std::uint64_t selector = 0;
};
using Itinerary = std::vector<Stop>;

// A call gives back the tangle that made it, so a route leaves the callees out.
Itinerary routeOf(const Program& program, std::uint32_t invocation) {
  Itinerary route;
  std::uint32_t lastFunction = 0;
  Evaluator evaluator(program);
  evaluator.onStep = [&](const Step& step) {
    const bool resumes = std::exchange(lastFunction, step.function) != 0;
    if (step.function == 0 && !resumes) route.push_back({step.block, step.position});
  };
  evaluator.onFork = [&](const Fork& fork) {
    if (fork.function == 0 && program.functions[0].graph[fork.block].kind == Kind::Switch)
      route.back().selector = fork.operand;
  };
  evaluator.run(invocation);
  return route;
}

// What the text leaves to an implementation, or to its reader.
struct Latitude {
  // How often tangles unite where they may but need not: at a case, or another kind of join.
  std::uint32_t unitingPercent;
  // Whether a back edge escapes if its target is an earlier header's merge block or continue
  // target.
  bool backEdgesEscape;
};
constexpr std::array<Latitude, 6> kLatitudes{
    {{0, false}, {0, true}, {100, false}, {100, true}, {60, false}, {60, true}}};

class TangleSimulation {
 public:
  TangleSimulation(const Graph& graph, std::span<const Itinerary> routes, Latitude latitude,
                   Random& random)
      : graph_(graph),
        dominators_(structuralEdges(graph), graph.entry),
        latitude_(latitude),
        random_(random),
        rank_(graph.size()) {
    for (const Itinerary& route : routes)
      lanes_.push_back({route.data(), &route.back(), false, Words(graph.size())});
    BlockId rank = 0;
    for (const BlockId block : structuralOrder(graph)) rank_[block] = rank++;
  }

  // Calls onStop(stop, tangle) for each stop of each route.
  void run(const std::function<void(const Stop&, Lanes)>& onStop) {
    tangles_ = {~Lanes{0} >> (32 - lanes_.size())};
    while (!tangles_.empty()) {
      const Lanes tangle = nextTangle();
      std::erase_if(tangles_, [&](Lanes part) { return (part & tangle) != 0; });
      forEachLane(tangle, [&](Lane& lane, Lanes) { onStop(*lane.at, tangle); });
      execute(tangle);
    }
  }

 private:
  struct Lane {
    const Stop* at;
    const Stop* last;
    bool cameByBackEdge;
    Words lastInstance;  // By block.
  };
  // An instance of a header's merge instruction, and who must still turn up at one of its labels.
  struct Relation {
    BlockId header;
    BlockId label;
    Lanes awaited;
  };

  template <class Visit>
  void forEachLane(Lanes lanes, Visit visit) {
    for (; lanes != 0; lanes &= lanes - 1)
      visit(lanes_[std::countr_zero(lanes)], lanes & ~(lanes - 1));
  }
  Lane& leader(Lanes tangle) { return lanes_[std::countr_zero(tangle)]; }
  BlockId blockOf(Lanes tangle) { return leader(tangle).at->block; }

  [[nodiscard]] bool strictlyDominates(BlockId above, BlockId block) const {
    while (block != kNoBlock && dominators_.parent[block] != above)
      block = dominators_.parent[block];
    return block != kNoBlock;
  }

  // The tangle with all that it must reconverge with; nobody while some are still on their way.
  Lanes gathered(Lanes tangle) {
    const BlockId label = blockOf(tangle);
    for (Lanes before = 0; std::exchange(before, tangle) != tangle;) {
      for (const Relation& relation : relations_) {
        if (relation.label == label && (relation.awaited & tangle) != 0) tangle |= relation.awaited;
      }
      for (const Lanes other : tangles_) {
        if ((other & tangle) == 0) continue;
        if (blockOf(other) != label) return 0;
        tangle |= other;
      }
    }
    return tangle;
  }

  // Running the earliest block first lets all meet that can. Any other order lets a tangle get
  // iterations ahead of one that it then meets.
  Lanes nextTangle() {
    random_.shuffle(tangles_);
    if (latitude_.unitingPercent == 100)
      std::ranges::stable_sort(tangles_, {}, [&](Lanes tangle) { return rank_[blockOf(tangle)]; });
    const auto ready = std::ranges::find_if(tangles_, [&](Lanes t) { return gathered(t) != 0; });
    if (ready == tangles_.end()) FAIL("the tangles wait for each other");
    Lanes chosen = gathered(*ready);
    const BlockId label = blockOf(chosen);
    const BlockId fork = dominators_.parent[label];
    for (const Lanes other : tangles_) {
      if ((other & chosen) == 0 && blockOf(other) == label &&
          leader(other).lastInstance[fork] == leader(chosen).lastInstance[fork] &&
          random_.percent(latitude_.unitingPercent))
        chosen |= gathered(other);
    }
    return chosen;
  }

  void execute(Lanes tangle) {
    const BlockId id = blockOf(tangle);
    const Block& block = graph_[id];
    release(tangle, [&](const Relation& relation) { return relation.label == id; });
    ++instances_;
    bool enters = false;
    std::map<std::pair<BlockId, std::uint64_t>, Lanes> parts;
    forEachLane(tangle, [&](Lane& lane, Lanes bit) {
      lane.lastInstance[id] = instances_;
      enters |= !lane.cameByBackEdge;
      if (lane.at == lane.last) return;
      const std::uint64_t selector = lane.at++->selector;
      parts[{lane.at->block, selector}] |= bit;
    });
    if (block.isHeader() && enters) relations_.push_back({id, block.merge, tangle});
    if (block.kind == Kind::Loop) relations_.push_back({id, block.continueTarget, tangle});
    if (block.succ.empty()) release(tangle, [](const Relation&) { return true; });
    for (const auto& [way, part] : parts) branch(part, id, way.first);
  }

  void branch(Lanes part, BlockId from, BlockId to) {
    const bool isBackEdge = to == from || strictlyDominates(to, from);
    forEachLane(part, [&](Lane& lane, Lanes) { lane.cameByBackEdge = isBackEdge; });
    tangles_.push_back(part);
    if (isBackEdge && !latitude_.backEdgesEscape) return;
    for (BlockId owner = 0; owner < graph_.size(); ++owner) {
      if (graph_[owner].merge != to && graph_[owner].continueTarget != to) continue;
      release(part, [&](const Relation& relation) {
        const bool breaks =
            relation.header == owner && graph_[owner].merge == to && relation.label != to;
        return breaks || strictlyDominates(owner, relation.header);
      });
    }
  }

  template <class Test>
  void release(Lanes lanes, Test test) {
    for (Relation& relation : relations_) {
      if ((relation.awaited & lanes) != 0 && test(relation)) relation.awaited &= ~lanes;
    }
    std::erase_if(relations_, [](const Relation& relation) { return relation.awaited == 0; });
  }

  const Graph& graph_;
  DominatorTree dominators_;
  Latitude latitude_;
  Random& random_;
  std::vector<BlockId> rank_;
  std::vector<Lane> lanes_;
  std::vector<Lanes> tangles_;
  std::vector<Relation> relations_;
  std::uint32_t instances_ = 0;
};

// Sets of the entry point's blocks that are reached and leave a trace.
struct BallotAudit {
  std::set<BlockId> placed;
  std::set<BlockId> wrong;    // Placed, and some simulation has another tangle than is expected.
  std::set<BlockId> settled;  // All simulations agree.
};

BallotAudit auditBallots(const Program& program, Random& random) {
  const Function& main = program.functions[0];
  BallotAudit audit;
  std::set<BlockId> disputed;
  Words firstSeen(program.rowWords());
  for (std::uint32_t first = 0; first < program.invocations(); first += program.workgroupSize) {
    std::vector<Itinerary> routes(program.workgroupSize);
    for (std::uint32_t lane = 0; lane < routes.size(); ++lane)
      routes[lane] = routeOf(program, first + lane);
    for (const Latitude latitude : kLatitudes) {
      TangleSimulation(main.graph, routes, latitude, random).run([&](const Stop& stop, Lanes seen) {
        if (main.plans[stop.block].silent) return;
        const bool ballots = main.bodies[stop.block].uses.has(Feature::Ballots);
        if (firstSeen[stop.position] == 0) {
          firstSeen[stop.position] = seen;
          audit.settled.insert(stop.block);
          if (ballots) audit.placed.insert(stop.block);
        }
        if (firstSeen[stop.position] != seen) disputed.insert(stop.block);
        if (ballots && program.tangles[stop.position] != seen) audit.wrong.insert(stop.block);
      });
    }
  }
  for (const BlockId block : disputed) audit.settled.erase(block);
  return audit;
}

// The blocks that get a ballot under any of several seeds, as their one-letter names.
std::string blocksWithBallots(const std::string& notation) {
  const Graph graph = graphOf(notation);
  Random random(1);
  std::set<BlockId> placed;
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const Recipe recipe = Recipe::of(graph, Features::named({"ballots"}), {}, seed);
    REQUIRE(recipe.features.has(Feature::Ballots));
    BallotAudit audit = auditBallots(makeProgram(recipe), random);
    CHECK(audit.wrong.empty());
    placed.merge(audit.placed);
  }
  std::string letters;
  std::size_t colon = 0;
  for (BlockId block = 0; block < graph.size(); ++block) {
    colon = notation.find(':', colon + 1);
    if (placed.contains(block)) letters += notation[colon - 1];
  }
  return letters;
}

// Whether any seed puts a barrier after a call that every invocation makes.
bool hasBarrierAfterCallTo(const std::string& callee) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Program program = makeProgram({{graphOf("e:m m:"), graphOf(callee)},
                                         Features::named({"barriers", "calls"}).consistent(),
                                         {},
                                         seed});
    const Function& main = program.functions[0];
    if (!main.plans[0].callees.empty() && main.bodies[1].uses.has(Feature::Barriers)) return true;
  }
  return false;
}

}  // namespace

TEST_CASE("Arms that join at a loop header have no ballot until their merge block", "[emit]") {
  CHECK(blocksWithBallots("e:a,b/Sm a:h b:h h:h,x/Lx,h x:m m:") == "eabm");
  CHECK(blocksWithBallots("e:a,b/Sm a:h b:h h:c,x/Lx,c c:h x:m m:") == "eabm");
  CHECK(blocksWithBallots("e:h,m/Sm h:h,x/Lx,h x:m m:") == "ehxm");
}

TEST_CASE("A loop headed by a continue target or merge block has no ballot after it", "[emit]") {
  CHECK(blocksWithBallots("e:h h:a,c/Lm,c a:c c:d,x/Lx,d d:c x:h,m m:") == "em");
  CHECK(blocksWithBallots("e:h h:a,c/Lm,c a:c c:c,x/Lx,c x:h,m m:") == "em");
  CHECK(blocksWithBallots("e:a,h/Sh a:h h:c,x/Lx,c c:h x:") == "eahc");
}

TEST_CASE("A case has ballots if only one selector value leads to it", "[emit]") {
  CHECK(blocksWithBallots("e:a,b,c/Wm a:m b:m c:m m:") == "eabcm");
  CHECK(blocksWithBallots("e:a,b,b/Wm a:m b:m m:") == "eam");
  CHECK(blocksWithBallots("e:m,a,b/Wm a:b b:m m:") == "eam");
  CHECK(blocksWithBallots("e:h h:s/Lm,c s:n,a,a,b/Wn a:c b:m n:c c:h m:") == "ehsbncm");
}

TEST_CASE("Every ballot expects what all readings of maximal reconvergence give", "[emit]") {
  Random random(31);
  std::size_t placed = 0;
  std::size_t settled = 0;
  for (int round = 0; round < 300;) {
    Features features =
        Features::draw(random, false)
            .without({Feature::Fragment, Feature::Kill, Feature::Terminate, Feature::Demote});
    features.set(Feature::Ballots);
    Recipe recipe =
        Recipe::of(clearlyValidGraph(random.between(4, 24), random), features, {}, random.next());
    if (!recipe.features.has(Feature::Ballots)) continue;
    ++round;
    // Among a few invocations, far more blocks are settled only by the paths that they take.
    if (random.oneIn(2)) {
      recipe.routes = makeProgram(recipe).routes;
      random.shuffle(recipe.routes);
      recipe.routes.resize(std::min<std::size_t>(recipe.routes.size(), random.between(2, 6)));
    }
    INFO(describe(recipe));
    const BallotAudit audit = auditBallots(makeProgram(recipe), random);
    REQUIRE(audit.wrong == std::set<BlockId>{});
    placed += audit.placed.size();
    settled += audit.settled.size();
  }
  // Three in four of the blocks that may have a ballot draw one.
  CHECK(placed > 1000);
  CHECK(placed * 100 > settled * 70);
}

TEST_CASE("No barrier follows a call that returns from inside a construct", "[emit]") {
  CHECK(hasBarrierAfterCallTo("e:a,m/Sm a:m m:"));
  CHECK_FALSE(hasBarrierAfterCallTo("e:a,m/Sm a: m:"));
  CHECK_FALSE(hasBarrierAfterCallTo("e:h h:r,c/Lm,c r: c:h m:"));
}

}  // namespace cfgsmith::test
