#include "emit/picture.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <optional>
#include <set>

#include "emit/column_layout.hpp"
#include "model/traversal.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace cfgsmith {
namespace {

constexpr std::string_view kFault = "#d62728";
constexpr std::string_view kExpected = "#1a9641";
constexpr std::string_view kDeclared = "#7f7f7f";

using Edges = std::set<std::pair<BlockId, BlockId>>;

Edges edgesAlong(const std::vector<BlockId>& path) {
  Edges edges;
  for (std::size_t step = 1; step < path.size(); ++step) edges.emplace(path[step - 1], path[step]);
  return edges;
}

// Graphviz reads entities even in a plain string.
std::string inDotString(const std::string& text) {
  return absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"&", "&amp;"}});
}

class Drawing {
 public:
  Drawing(const Graph& graph, const Annotations& annotations)
      : graph_(graph),
        annotations_(annotations),
        tree_(structuralEdges(graph), graph.entry),
        rank_(graph.size(), kNoBlock) {
    for (BlockId rank = 0; rank < tree_.order.size(); ++rank) rank_[tree_.order[rank]] = rank;
    for (const Failure& failure : annotations.failures) mark(failure.blocks, failure.sentence);
    for (const Violation& violation : annotations.violations)
      mark(violation.blocks, violation.sentence);
  }

  // Graphviz adds a node wherever an edge passes a row, and its time grows steeply with those.
  [[nodiscard]] bool isTooHardToLayOut() const {
    constexpr BlockId kMostBlocks = 200;
    constexpr std::uint64_t kMostRowsPassed = 4000;
    std::uint64_t passed = 0;
    const auto rowOf = [&](BlockId id) { return std::min(rank_[id], graph_.size()); };
    for (BlockId from = 0; from < graph_.size(); ++from) {
      for (std::size_t edge = 0; edge < graph_[from].structuralDegree(); ++edge) {
        const BlockId to = graph_[from].structuralEdge(edge);
        passed += rank_[from] == kNoBlock
                      ? graph_.size() / 4
                      : std::max(rowOf(from), rowOf(to)) - std::min(rowOf(from), rowOf(to));
      }
    }
    return graph_.size() > kMostBlocks || passed > kMostRowsPassed;
  }

  // Gives everything its place, so that Graphviz has only to draw it.
  void placeInColumn() { column_.emplace(graph_.size()); }

  std::string draw() {
    write(
        "digraph cfg {{\n  fontname=Helvetica; fontsize=11; nodesep=0.35; ranksep=0.35;\n"
        "  node [fontname=Helvetica, fontsize=12, shape=box, style=\"filled,rounded\", "
        "fillcolor=white, height=0.35, width=0.5];\n"
        "  edge [fontname=Helvetica, fontsize=9, arrowsize=0.7];\n");
    drawConstructs();
    for (BlockId id = 0; id < graph_.size(); ++id) {
      if (rank_[id] == kNoBlock) drawBlock(id);
    }
    for (BlockId id = 0; id < graph_.size(); ++id) drawEdges(id);
    for (const auto& [from, to] : edgesAlong(annotations_.actualPath)) {
      if (!expected_.contains({from, to})) {
        write(
            "  b{} -> b{} [color=\"{}\", fontcolor=\"{}\", penwidth=2.2, label=\" actual\", "
            "constraint=false{}];\n",
            from, to, kFault, kFault, column_ ? column_->edge(from, to) : "");
      }
    }
    write("  label=\"{}\"; fontcolor=\"{}\";\n}}\n", caption_, kFault);
    return out_;
  }

 private:
  void mark(const std::vector<BlockId>& blocks, const std::string& sentence) {
    caption_ += inDotString(sentence) + "\\l";
    culprits_.insert(blocks.begin(), blocks.end());
    if (blocks.size() < 2) return;
    // The two innermost blocks of a failure are the ends of the edge at fault, if there is one.
    for (const BlockId other : blocks) offending_.insert(std::minmax(blocks.back(), other));
  }

  template <class... Args>
  void write(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(out_), format, std::forward<Args>(args)...);
  }

  void openBox(std::string_view kind, BlockId id, std::string_view colour) {
    write(
        "  subgraph cluster_{}{} {{ label=\"{}\"; labeljust=l; fontsize=9; fontcolor=\"#555555\"; "
        "style=\"filled,rounded\"; color=\"#bbbbbb\"; fillcolor=\"{}\";\n",
        kind, id, kind, colour);
    if (column_) column_->openBox();
  }

  // Boxes follow the dominator tree, so they nest even for an invalid graph.
  void drawConstructs() {
    const Adjacency children = tree_.children();
    for (std::vector<BlockId> stack{graph_.entry}; !stack.empty();) {
      const BlockId id = stack.back();
      stack.pop_back();
      if (id == kNoBlock) {
        write("  {}}}\n", column_ ? column_->closeBox() : "");
        continue;
      }
      const Block& block = graph_[id];
      if (id != graph_.entry && graph_[tree_.parent[id]].continueTarget == id) {
        openBox("continue", id, "#e9e1f5");
        stack.push_back(kNoBlock);
      }
      if (block.isHeader()) {
        if (tree_.parent[block.merge] == id) stack.push_back(block.merge);
        openBox(kindName(block.kind), id,
                block.kind == Kind::Loop     ? "#e1eefa"
                : block.kind == Kind::Switch ? "#fdebd7"
                                             : "#fcf8d9");
        stack.push_back(kNoBlock);
      }
      drawBlock(id);
      std::copy_if(children[id].rbegin(), children[id].rend(), std::back_inserter(stack),
                   [&](BlockId child) { return child != block.merge; });
    }
  }

  [[nodiscard]] const BlockEnding* endingOf(BlockId id) const {
    const auto found = annotations_.endings.find(id);
    return found == annotations_.endings.end() ? nullptr : &found->second;
  }

  void drawBlock(BlockId id) {
    const Block& block = graph_[id];
    const bool unreachable = rank_[id] == kNoBlock;
    std::string role = id == graph_.entry ? " entry" : block.succ.empty() ? " return" : "";
    if (const BlockEnding* const ending = endingOf(id); ending != nullptr && !ending->exit.empty())
      role = fmt::format("{} {}", id == graph_.entry ? role : "", ending->exit);
    const auto& names = annotations_.blockNames;
    write("  b{} [label=\"{}{}{}\"{}{}{}];\n", id,
          names.empty() ? fmt::format("b{}", id) : inDotString(names[id]), role,
          unreachable ? fmt::format("\\nunreachable {}", kindName(block.kind)) : "",
          unreachable ? ", style=\"dashed,rounded\"" : "",
          culprits_.contains(id) ? fmt::format(", color=\"{}\", penwidth=2", kFault) : "",
          column_ ? column_->block(id) : "");
  }

  void drawEdge(BlockId from, BlockId to, std::string_view label, std::string_view style,
                std::string_view colour) {
    const bool atFault = offending_.contains(std::minmax(from, to));
    if (atFault) colour = kFault;
    // A back edge is laid out forwards, so that it does not pull its loop upside down.
    const bool backwards = !column_ && rank_[from] != kNoBlock && rank_[to] < rank_[from];
    write(
        "  b{} -> b{} [label=\" {}\", style={}, color=\"{}\", fontcolor=\"{}\", penwidth={}{}];\n",
        backwards ? to : from, backwards ? from : to, label, style, colour, colour,
        atFault || colour == kExpected ? 2.2 : 1,
        column_     ? column_->edge(from, to)
        : backwards ? ", dir=back"
                    : "");
  }

  void drawEdges(BlockId id) {
    const Block& block = graph_[id];
    const BlockEnding* const ending = endingOf(id);
    for (std::size_t slot = 0; slot < block.succ.size(); ++slot) {
      std::string label = block.succ.size() == 2 ? (slot == 0 ? "T" : "F") : "";
      if (block.kind == Kind::Switch || block.succ.size() > 2)
        label = slot == 0 ? "default" : fmt::format("case {}", slot);
      if (ending != nullptr && slot < ending->cases.size()) label = ending->cases[slot];
      drawEdge(id, block.succ[slot], label, "solid",
               expected_.contains({id, block.succ[slot]}) ? kExpected : "black");
    }
    if (block.isHeader()) drawEdge(id, block.merge, "merge", "dashed", kDeclared);
    if (block.kind == Kind::Loop)
      drawEdge(id, block.continueTarget, "continue", "dotted", kDeclared);
  }

  const Graph& graph_;
  const Annotations& annotations_;
  DominatorTree tree_;
  std::vector<BlockId> rank_;
  std::set<BlockId> culprits_;
  Edges offending_;
  Edges expected_ = edgesAlong(annotations_.expectedPath);
  std::optional<ColumnLayout> column_;
  std::string caption_;
  std::string out_;
};

}  // namespace

std::string toDot(const Graph& graph, const Annotations& annotations) {
  return Drawing(graph, annotations).draw();
}

std::string toSvg(const Graph& graph, const Annotations& annotations) {
  constexpr BlockId kLargestDrawn = 1000;
  constexpr Seconds kLayoutLimit{60};
  if (graph.size() > kLargestDrawn)
    throw InputError("svg is limited to {} blocks; dot is not", kLargestDrawn);
  if (!findProgram("dot"))
    throw InputError("svg needs Graphviz's dot (Debian: apt install graphviz)");
  const ScratchFolder folder;
  std::vector<std::string> command{"dot", "-Tsvg", "-o", folder / "graph.svg",
                                   folder / "graph.dot"};
  Drawing drawing(graph, annotations);
  if (drawing.isTooHardToLayOut()) {
    drawing.placeInColumn();
    command.insert(command.begin() + 1, "-Knop2");
  }
  writeFile(folder / "graph.dot", drawing.draw());
  const ProcessEnd end = runProcess(command, Deadline(kLayoutLimit));
  if (!end.succeeded())
    throw InputError("dot could not lay the graph out: {}",
                     end.timedOut ? "it took too long" : end.output);
  return readFile(folder / "graph.svg");
}

}  // namespace cfgsmith
