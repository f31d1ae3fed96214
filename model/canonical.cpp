// Edges are ordered, so a depth-first walk from a root numbers all that it reaches in only one
// way. Only unreachable blocks leave a choice, of roots; the choice with the greatest code wins.
#include "model/canonical.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "model/traversal.hpp"

namespace cfgsmith {
namespace {

using Code = absl::InlinedVector<std::uint32_t, 128>;

template <class Rename>
void appendCode(const Block& block, Rename rename, Code& code) {
  code.push_back(static_cast<std::uint32_t>(block.succ.size() * 4) +
                 static_cast<std::uint32_t>(block.kind));
  for (std::size_t edge = 0; edge < block.structuralDegree(); ++edge) {
    code.push_back(rename(block.structuralEdge(edge)));
  }
}

class UnreachableNumbering {
 public:
  struct Piece {
    Code code;
    BlockList order;

    void append(const Piece& other) {
      code.insert(code.end(), other.code.begin(), other.code.end());
      order.insert(order.end(), other.order.begin(), other.order.end());
    }
  };

  UnreachableNumbering(const Graph& graph, const BlockList& reachable)
      : graph_(graph),
        neighbours_(structuralEdges(graph)),
        backwards_(reversed(neighbours_)),
        number_(graph.size(), kNoBlock) {
    for (BlockId block = 0; block < graph.size(); ++block) {
      neighbours_[block].insert(neighbours_[block].end(), backwards_[block].begin(),
                                backwards_[block].end());
    }
    assign(reachable, 0);
  }

  // Orders the blocks that still lack a number. Unconnected parts cannot affect each other, so
  // each is numbered from `next` on its own and the results are sorted.
  Piece numberRest(const BlockList& blocks, BlockId next) {
    std::vector<Piece> pieces;
    for (const BlockList& part : connectedParts(blocks)) pieces.push_back(numberPart(part, next));
    std::ranges::sort(pieces, [](const Piece& a, const Piece& b) { return a.code > b.code; });
    Piece all{{static_cast<std::uint32_t>(pieces.size())}, {}};
    for (const Piece& piece : pieces) all.append(piece);
    return all;
  }

 private:
  auto claim() {
    return
        [this](BlockId block) { return number_[block] == kNoBlock && (number_[block] = 0) == 0; };
  }

  void assign(const BlockList& order, BlockId next) {
    for (const BlockId block : order) number_[block] = next++;
  }

  void release(const BlockList& blocks) {
    for (const BlockId block : blocks) number_[block] = kNoBlock;
  }

  std::vector<BlockList> connectedParts(const BlockList& blocks) {
    std::vector<BlockList> parts;
    for (const BlockId root : blocks) {
      if (number_[root] != kNoBlock) continue;
      parts.push_back(reversePostorder(
          root, [&](BlockId block) { return neighbours_[block].size(); },
          [&](BlockId block, std::size_t index) { return neighbours_[block][index]; }, claim()));
    }
    for (const BlockList& part : parts) release(part);
    return parts;
  }

  Piece reachedFrom(BlockId root, BlockId next) {
    Piece piece{{}, structuralOrder(graph_, root, claim())};
    assign(piece.order, next);
    piece.code.push_back(static_cast<std::uint32_t>(piece.order.size()));
    for (const BlockId block : piece.order) {
      appendCode(graph_[block], [&](BlockId target) { return number_[target]; }, piece.code);
    }
    release(piece.order);
    return piece;
  }

  // A code starts with how many blocks its root reaches. So a root cannot win if another reaches
  // it, and it does not reach that one. These are the rest, in the part's order.
  BlockList contenders(const BlockList& part) {
    // A walk's root can be reached only from the walks after it.
    BlockList roots;
    for (const BlockId block : part) {
      if (number_[block] != kNoBlock) continue;
      roots.push_back(block);
      structuralOrder(graph_, block, claim());
    }
    release(part);
    BlockList sources;
    for (const BlockId root : std::views::reverse(roots)) {
      if (number_[root] != kNoBlock) continue;
      sources.push_back(root);
      structuralOrder(graph_, root, claim());
    }
    release(part);
    for (const BlockId source : sources) {
      reversePostorder(
          source, [&](BlockId block) { return backwards_[block].size(); },
          [&](BlockId block, std::size_t index) { return backwards_[block][index]; }, claim());
    }
    BlockList found;
    std::ranges::copy_if(part, std::back_inserter(found),
                         [&](BlockId block) { return number_[block] != kNoBlock; });
    release(found);
    return found;
  }

  Piece numberPart(const BlockList& part, BlockId next) {
    Code greatest;
    BlockList tied;
    for (const BlockId root : contenders(part)) {
      Code start = reachedFrom(root, next).code;
      if (start < greatest) continue;
      if (start != greatest) tied.clear();
      tied.push_back(root);
      greatest = std::move(start);
    }
    Piece best;
    for (const BlockId root : tied) {
      Piece piece = reachedFrom(root, next);
      assign(piece.order, next);
      const Piece rest = numberRest(part, next + static_cast<BlockId>(piece.order.size()));
      release(piece.order);
      piece.append(rest);
      if (piece.code > best.code) best = std::move(piece);
    }
    return best;
  }

  const Graph& graph_;
  Adjacency neighbours_;
  Adjacency backwards_;
  std::vector<BlockId> number_;
};

}  // namespace

BlockList canonicalOrder(const Graph& graph) {
  BlockList order = structuralOrder(graph);
  if (order.size() < graph.size()) {
    const auto rest =
        UnreachableNumbering(graph, order)
            .numberRest(completed(order, graph.size()), static_cast<BlockId>(order.size()));
    order.insert(order.end(), rest.order.begin(), rest.order.end());
  }
  return order;
}

Graph canonical(const Graph& graph) { return reordered(graph, canonicalOrder(graph)); }

std::uint64_t fingerprint(const Graph& graph) {
  Code code{graph.entry};
  for (const Block& block : graph.blocks) appendCode(block, std::identity(), code);
  return XXH3_64bits(code.data(), code.size() * sizeof(code[0]));
}

}  // namespace cfgsmith
