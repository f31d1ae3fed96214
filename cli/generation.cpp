#include "cli/generation.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "cli/output.hpp"
#include "model/graph_json.hpp"

namespace cfgsmith::cli {
namespace {

void printBatch(std::span<const Graph> graphs) {
  constexpr std::size_t kGraphsPerPiece = 128;
  std::vector<std::string> pieces((graphs.size() + kGraphsPerPiece - 1) / kGraphsPerPiece);
  tbb::parallel_for(std::size_t{0}, pieces.size(), [&](std::size_t piece) {
    const auto rest = graphs.subspan(piece * kGraphsPerPiece);
    for (const Graph& graph : rest.first(std::min(rest.size(), kGraphsPerPiece))) {
      appendJson(graph, pieces[piece]);
      pieces[piece] += '\n';
    }
  });
  std::ranges::for_each(pieces, print);
  flush();
}

Exit report(const Delivery& delivery, bool all) {
  using enum Delivery::End;
  if (delivery.end == Enough) return Exit::Success;
  if (delivery.end == Exhausted && delivery.count == 0) {
    say("No such graph exists (proved).");
    return Exit::Negative;
  }
  if (delivery.end == Exhausted) {
    say("There are exactly {} such graphs (proved).", delivery.count);
    return Exit::Success;
  }
  say("{} after {} graphs. That does not show that there are no {}.",
      delivery.end == OutOfTime ? "Time ran out"
                                : "The search gave up, at a size too large to decide,",
      delivery.count, delivery.count == 0 ? "such graphs" : "more");
  const bool answered = delivery.count > 0 && !all && delivery.end == OutOfTime;
  return answered ? Exit::Success : Exit::OutOfTime;
}

}  // namespace

void Generation::declare(Options& options) {
  options
      .number("--count", count_, 0, kAnyNumber,
              "How many graphs (default: 1, or all that --time allows)")
      .flag("--all", all_, "Print every such graph, then stop")
      .duration("--time", time_, "Stop after this long, such as 30s, 10m or 8h")
      .number("--seed", seed_, 0, kAnyNumber, "The same seed gives the same graphs (default: 0)")
      .number("--jobs", jobs_, 1, kMostJobs,
              "Threads; the output does not depend on it (default: all cores)")
      .choice("--engine", engine_, {"default", "z3"}, "z3 takes every graph from the solver");
}

Exit Generation::printGraphs(const Constraint& constraint, BlockId fewestBlocks,
                             BlockId mostBlocks) const {
  const Order order{fewestBlocks,
                    mostBlocks,
                    {seed_, engine_ == "z3" ? Engine::Z3 : Engine::Default, all_},
                    count_.value_or(all_ || time_ ? kAnyNumber : 1),
                    time_ ? Deadline(*time_) : Deadline()};
  const int cores = tbb::info::default_concurrency();
  tbb::task_arena threads(jobs_ ? std::min(static_cast<int>(*jobs_), cores) : cores);
  return report(threads.execute([&] { return generate(constraint, order, printBatch); }), all_);
}

}  // namespace cfgsmith::cli
