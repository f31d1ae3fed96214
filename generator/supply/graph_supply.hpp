// Where a campaign gets its graphs.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "model/graph.hpp"
#include "support/random.hpp"

namespace cfgsmith {

enum class Audience : std::uint8_t { Validators, Compilers };

struct Candidate {
  std::vector<Graph> functions;       // One graph, unless it is a corpus's shader with callees.
  std::optional<std::size_t> origin;  // Its place in the corpus.
  bool isFromFrontEnd = false;        // Its blocks are to stay in source order.
};

// The graphs for one case.
struct Offer {
  // Gives a candidate, which for compilers is nearly always clearly valid.
  std::function<Candidate()> draw;
  // There is just one, and it is for every target that can take it, whatever the audience.
  bool isFixed = false;

  static Offer only(Candidate candidate) {
    return {[kept = std::move(candidate)] { return kept; }, true};
  }
};

class GraphSupply {
 public:
  virtual ~GraphSupply() = default;

  // The offer draws from `random`, which must outlive it. Thread-safe.
  [[nodiscard]] virtual Offer offer(std::uint64_t index, Audience audience,
                                    Random& random) const = 0;
};

// Grown graphs and edits of them, of mixed sizes unless one is given.
std::unique_ptr<GraphSupply> grownGraphs(std::optional<BlockId> blocks);

// Each shader as it is, and then either as it is or edited.
std::unique_ptr<GraphSupply> corpusGraphs(std::vector<std::vector<Graph>> shaders);

}  // namespace cfgsmith
