#include "cli/generation.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <future>
#include <set>

#include "cli/output.hpp"
#include "model/graph_json.hpp"

namespace cfgsmith::cli {
namespace {

bool showsWitnesses(const Question& question) {
  const auto& formula = question.constraint.formula;
  const auto isShown = [&](const alloy::Prenex::Variable& variable) {
    return variable.binder == alloy::Op::Choose ||
           (question.namesBlocks && variable.binder == alloy::Op::Exists);
  };
  return formula && (formula->helpers || std::ranges::any_of(formula->prenex.variables, isShown));
}

std::vector<std::string> linesOf(std::span<const Found> graphs, const Question& question) {
  const bool witnessed = showsWitnesses(question);
  const std::size_t perPiece = witnessed ? 8 : 128;
  std::vector<std::string> pieces((graphs.size() + perPiece - 1) / perPiece);
  tbb::parallel_for(std::size_t{0}, pieces.size(), [&](std::size_t piece) {
    const auto rest = graphs.subspan(piece * perPiece);
    std::string& text = pieces[piece];
    for (const Found& found : rest.first(std::min(rest.size(), perPiece))) {
      appendJson(found.graph, text);
      if (witnessed) {
        const auto witness =
            alloy::witnessFor(*question.constraint.formula, found.graph, found.naming);
        text.insert(text.size() - 1, ",\"witness\":" + witness.value());
      }
      text += '\n';
    }
  });
  return pieces;
}

// As in "1 to 7, 9".
std::string inRanges(const std::set<BlockId>& sizes) {
  std::string text;
  for (const BlockId size : sizes) {
    if (!sizes.contains(size - 1)) {
      text += fmt::format("{}{}", text.empty() ? "" : ", ", size);
    } else if (!sizes.contains(size + 1)) {
      text += fmt::format(" to {}", size);
    }
  }
  return text;
}

// What the search has done so far, for the thread that watches it.
struct Progress {
  std::mutex mutex;
  std::uint64_t printed = 0;
  std::set<BlockId> proved;

  [[nodiscard]] std::string proofs() const {
    if (proved.empty()) return "No size is proved.";
    return fmt::format("Proved: there is no {}such graph of {} blocks.",
                       printed > 0 ? "other " : "", inRanges(proved));
  }

  [[nodiscard]] Exit report(const Order& order, bool stuck) const {
    if (printed == order.count) return Exit::Success;
    if (proved.size() == order.mostBlocks - order.fewestBlocks + 1) {
      if (printed > 0) say("There are exactly {} such graphs (proved).", printed);
      if (printed == 0) say("No such graph exists (proved).");
      return printed > 0 ? Exit::Success : Exit::Negative;
    }
    say("{} after {} graphs. That does not show that there are no {}. {}",
        stuck ? "The search gave up, at a size too large to decide," : "Time ran out", printed,
        printed == 0 ? "such graphs" : "more", proofs());
    return printed > 0 && !order.search.all && !stuck ? Exit::Success : Exit::OutOfTime;
  }
};

}  // namespace

void Generation::declare(Options& options) {
  options
      .number("--count", count_, 0, kAnyNumber,
              "How many graphs (default: 1, or all that --time allows)")
      .flag("--all", all_, "Print every such graph, then stop")
      .duration("--time", time_, "Stop after this long, such as 30s, 10m or 8h")
      .number("--seed", seed_, 0, kAnyNumber, "The same seed gives the same graphs (default: 0)")
      .number("--jobs", jobs_, 1, kMostJobs,
              "Threads; the output does not depend on it (default: all cores)");
  engine_.declare(options);
}

Exit Generation::printGraphs(const Question& question) const {
  constexpr Seconds kGrace(0.25);
  constexpr Seconds kLongestSilence(60);
  const Clock::time_point start = Clock::now();
  Progress progress;
  const Order order{question.fewestBlocks,
                    question.mostBlocks,
                    {seed_, engine_.engine(), all_},
                    count_.value_or(all_ || time_ ? kAnyNumber : 1),
                    time_ ? Deadline(*time_) : Deadline(),
                    [&](BlockId size) {
                      const std::scoped_lock lock(progress.mutex);
                      progress.proved.insert(size);
                    }};
  const auto printBatch = [&](std::span<const Found> graphs) {
    const std::vector<std::string> pieces = linesOf(graphs, question);
    const std::scoped_lock lock(progress.mutex);
    std::ranges::for_each(pieces, print);
    flush();
    progress.printed += graphs.size();
  };
  const auto conclude = [&](bool stuck) {
    return question.conclude(progress.report(order, stuck), progress.printed > 0);
  };
  auto search = std::async(std::launch::async, [&] {
    const int cores = tbb::info::default_concurrency();
    tbb::task_arena threads(jobs_ ? std::min(static_cast<int>(*jobs_), cores) : cores);
    return threads.execute([&] { return generate(question.constraint, order, printBatch); });
  });

  // Neither Z3 nor a formula can be stopped at every moment, so the time is kept from outside.
  const Seconds end = time_ ? *time_ + kGrace : Seconds::max();
  for (Seconds next(5);; next += std::min(next, kLongestSilence)) {
    if (search.wait_until(start + std::min(next, end)) == std::future_status::ready) break;
    const std::scoped_lock lock(progress.mutex);
    if (next >= end) std::_Exit(static_cast<int>(conclude(false)));
    say("{:.0f} s: {} graphs. {}", next.count(), progress.printed, progress.proofs());
  }
  return conclude(search.get().end == Delivery::End::Stuck);
}

}  // namespace cfgsmith::cli
