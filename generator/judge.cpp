#include "generator/judge.hpp"

#include "model/canonical.hpp"
#include "model/graph_json.hpp"
#include "support/error.hpp"

namespace cfgsmith {
namespace {

// Beyond this a formula's circuit costs more to build than it saves.
constexpr BlockId kLargestSimulated = 22;
constexpr std::uint32_t kWidestSimulated = 16;
// Fewer candidates than this are cheaper to evaluate one by one.
constexpr std::size_t kFewestSimulated = 9;

}  // namespace

Found Found::of(const Graph& graph) {
  Found found{canonical(graph)};
  found.fingerprint = cfgsmith::fingerprint(found.graph);
  return found;
}

Found Found::confirmed(const Graph& graph, const Constraint& constraint) {
  if (!constraint.satisfiedBy(graph)) {
    throw std::logic_error("the encoding and the checker disagree on " + toJson(graph));
  }
  return of(graph);
}

Judge::Judge(BlockId size, Constraint constraint)
    : size_(size), constraint_(std::move(constraint)) {}

std::size_t Judge::batchSize() const {
  if (constraint_.formula && !constraint_.formula->unrollsAt(size_)) return Simulator::kLanes;
  // Several times the lanes, since only new candidates reach the simulator.
  if (constraint_.formula && size_ <= kLargestSimulated) return 4 * Simulator::kLanes;
  return std::clamp<std::size_t>((constraint_.formula ? 512 : 6144) / size_, 1, 256);
}

const Simulator* Judge::simulator() const {
  std::call_once(compiled_, [&] {
    if (size_ > kLargestSimulated || constraint_.maxSuccessors > kWidestSimulated) return;
    // Either limit leaves the slower way, which gives the same answers.
    try {
      simulator_ = std::make_unique<Simulator>(
          size_, constraint_.maxSuccessors,
          [&](Encoding& any) { return constraint_.formula->filter(any); });
    } catch (const CircuitTooLarge&) {
      simulator_.reset();
    } catch (const InputError&) {
      simulator_.reset();
    }
  });
  return simulator_.get();
}

std::size_t Judge::select(std::span<const Graph> candidates,
                          const std::function<bool(std::uint64_t)>& known,
                          const std::function<void(std::size_t, Found)>& accept) const {
  std::size_t work = 1 + candidates.size() * size_ / 4;
  std::vector<std::size_t> indices;
  std::vector<Graph> graphs;
  const auto applyFormula = [&] {
    const alloy::Formula& formula = *constraint_.formula;
    const Simulator* compiled = graphs.size() < kFewestSimulated ? nullptr : simulator();
    const Simulator::Lanes passed =
        compiled != nullptr ? compiled->run(graphs) : ~Simulator::Lanes();
    const bool decided = compiled != nullptr && formula.unrollsAt(size_);
    work += compiled != nullptr ? compiled->stepCount() / 300 : 0;
    for (std::size_t lane = 0; lane < graphs.size(); ++lane) {
      if (passed[lane] && (decided || alloy::holdsFor(formula, graphs[lane], {}, work))) {
        const std::uint64_t print = fingerprint(graphs[lane]);
        accept(indices[lane], {std::move(graphs[lane]), print});
      }
    }
    indices.clear();
    graphs.clear();
  };
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    if (!constraint_.builtInsSatisfiedBy(candidates[index])) continue;
    Found found = Found::of(candidates[index]);
    if (known(found.fingerprint)) continue;
    if (!constraint_.formula) {
      accept(index, std::move(found));
      continue;
    }
    indices.push_back(index);
    graphs.push_back(std::move(found.graph));
    if (graphs.size() == Simulator::kLanes) applyFormula();
  }
  if (!graphs.empty()) applyFormula();
  return work;
}

}  // namespace cfgsmith
