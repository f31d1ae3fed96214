#include "generator/sampler.hpp"

#include "generator/edits.hpp"
#include "generator/growth/grower.hpp"

namespace cfgsmith {

Style styleFor(const Constraint& constraint) {
  const auto wanted = namesOf(constraint.hold | constraint.likely);
  const auto wants = [&](std::string_view name) { return std::ranges::count(wanted, name) > 0; };
  return {wants("Vibrant"), wants("MoreInteresting"), wants("AllReachable"),
          ((constraint.fail | constraint.unlikely) & ~withRole(Role::Shape)).any(),
          std::min(constraint.maxSuccessors, wants("Vibrant") ? 3 : kMaxSuccessors)};
}

Sampler::Way Sampler::chooseWay(Random& random) const {
  // A way that pays at all keeps a fair share, since each reaches graphs that the others miss.
  std::array<std::size_t, kWays> weights{};
  for (std::size_t way = 0; way < kWays; ++way) {
    const std::size_t perMille = 1000 * (paid_[way] + 1) / (tried_[way] + 2);
    weights[way] = 4 + perMille + 4 * std::min<std::size_t>(perMille, 60);
  }
  if (style_.brokenRules) weights[Grow] /= 4;
  if (tried_[Grow] == 0 && !style_.brokenRules) weights[GrowAndEdit] = 0;
  if (found.empty()) weights[EditFound] = 0;
  if (cores.empty()) weights[ResizeCore] = 0;
  return static_cast<Way>(random.weighted(weights));
}

void Sampler::record(Way way, std::size_t tried, std::size_t paid) {
  constexpr std::size_t kMemory = 1 << 13;
  tried_[way] += tried;
  paid_[way] += paid;
  for (; tried_[way] > kMemory; tried_[way] /= 2) paid_[way] /= 2;
}

Graph Sampler::propose(Way way, Random& random) const {
  if (way == ResizeCore) return resized(random);
  Graph graph = way == EditFound ? found.pick(random) : grown(random);
  if (way != Grow) editSome(graph, random);
  return graph;
}

Graph Sampler::grown(Random& random) const {
  constexpr BlockId kMostUnreachable = 8;
  const bool hasUnreachable = !style_.allReachable && size_ > 1 && random.oneIn(3);
  const BlockId unreachable =
      hasUnreachable ? 1 + random.below(random.between(1, std::min(size_ - 1, kMostUnreachable)))
                     : 0;
  const auto isLoop = [](const Block& block) { return block.kind == Kind::Loop; };
  Graph graph;
  for (int attempt = 0; attempt < 4; ++attempt) {
    graph = grow(size_ - unreachable, Policy::draw(style_, size_, random), random);
    if (!style_.moreInteresting || std::ranges::any_of(graph.blocks, isLoop)) break;
  }
  if (hasUnreachable) {
    addUnreachable(graph, grow(unreachable, Policy::draw(style_, size_, random), random), random);
  }
  return graph;
}

// What a graph breaks, it often still breaks with blocks taken out or valid regions spliced in.
Graph Sampler::resized(Random& random) const {
  Graph graph = cores.pick(random);
  while (graph.size() > size_) removeSomehow(graph, random.below(graph.size()), random);
  const BlockId coreSize = graph.size();
  Style plain = style_;
  plain.moreInteresting = false;
  while (graph.size() < size_) {
    const BlockId missing = size_ - graph.size();
    BlockId host = random.below(coreSize);
    // In front of a return or of the entry, a region disturbs least.
    for (int attempt = 0; attempt < 6 && host != graph.entry && !graph[host].succ.empty();
         ++attempt) {
      host = random.below(coreSize);
    }
    const BlockId added = random.oneIn(3) ? random.between(1, missing) : missing;
    insertBefore(graph, host, grow(added + 1, Policy::draw(plain, size_, random), random));
  }
  return graph;
}

}  // namespace cfgsmith
