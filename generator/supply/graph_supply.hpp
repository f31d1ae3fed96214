// Where a campaign gets its graphs.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "generator/generator.hpp"

namespace cfgsmith {

// Plain tests are for compilers too, but get no front end's graph, as those are large.
enum class Audience : std::uint8_t { Compilers, PlainTests, Validators };

// The blocks of a front end's graph are to stay in source order. A loop nest is one of those.
enum class Lineage : std::uint8_t { Any, FrontEnd, LoopNest };

struct Candidate {
  std::vector<Graph> functions;       // One graph, unless it is a corpus's shader with callees.
  std::optional<std::size_t> origin;  // Its place in the corpus.
  Lineage lineage = Lineage::Any;
};

// Gives the candidates for one case, which for compilers are nearly always clearly valid.
struct Offer {
  std::function<Candidate()> draw;

  static Offer only(Candidate candidate) {
    return {[kept = std::move(candidate)] { return kept; }};
  }
};

// The indices of some cases of one shard.
struct CaseRange {
  std::uint64_t first = 0;
  std::uint64_t stride = 1;
  std::uint64_t count = 0;
};

struct Stock {
  std::uint64_t cases = 0;  // So many, from the first, have graphs.
  std::string whyNone;      // Set if the supply has not had a single graph.
};

class GraphSupply {
 public:
  virtual ~GraphSupply() = default;

  // Gets ready for these cases, or for the first few. It gives none only if it has no graph at all,
  // or the deadline has passed. Then a search may still be running, which the destructor waits for.
  virtual Stock stock(const CaseRange& cases, const Deadline& /*deadline*/,
                      const std::function<void()>& /*whileWaiting*/) {
    return {cases.count};
  }

  // Cases stay in stock until this is called with a later index.
  virtual void release(std::uint64_t /*firstNeeded*/) {}

  // Whether the case has just one graph, which is for every target that can take it.
  [[nodiscard]] virtual bool isFixed(std::uint64_t /*index*/) const { return false; }
  // For a case that is in stock. The offer draws from `random`, which must outlive it. Thread-safe.
  [[nodiscard]] virtual Offer offer(std::uint64_t index, Audience audience,
                                    Random& random) const = 0;
};

// Grown graphs and edits of them, of mixed sizes unless one is given.
std::unique_ptr<GraphSupply> grownGraphs(std::optional<BlockId> blocks);

// Each shader as it is, and then either as it is or edited. With a constraint, it leaves out
// the shaders whose first function does not meet it, and the edits that do not.
std::unique_ptr<GraphSupply> corpusGraphs(std::vector<std::vector<Graph>> shaders,
                                          std::optional<Constraint> constraint);

struct GraphSearch {
  Constraint constraint;
  std::optional<BlockId> blocks;  // If absent, every size at which a proof is possible.
  Engine engine = Engine::Default;
  std::uint64_t seed = 0;
  int jobs = 1;
};

// A new graph that meets the constraint for each case, or an earlier one while none turns up.
std::unique_ptr<GraphSupply> searchedGraphs(GraphSearch search);

}  // namespace cfgsmith
