#include "generator/supply/size_mix.hpp"

namespace cfgsmith {
namespace {

// Like the sizes of grown graphs: most have 5 to 14 blocks.
double shareOf(BlockId blocks) {
  constexpr BlockId kSmallestUsual = 5;
  constexpr double kLargestUsual = 12;
  const double scale = blocks < kSmallestUsual ? 0.5 : std::min(kLargestUsual / blocks, 1.0);
  return scale * scale;
}

}  // namespace

SizeMix::SizeMix(BlockId fewestBlocks, BlockId mostBlocks, Constraint constraint,
                 const Search& search)
    : constraint_(std::move(constraint)), engine_(search.engine), random_(search.seed) {
  for (BlockId blocks = fewestBlocks; blocks <= mostBlocks; ++blocks)
    sizes_.push_back({newGenerator(blocks), shareOf(blocks)});
}

std::unique_ptr<Generator> SizeMix::newGenerator(BlockId blocks) {
  return std::make_unique<Generator>(blocks, constraint_,
                                     Search{random_.next(), engine_, false, cores_});
}

std::vector<Graph> SizeMix::take(std::size_t wanted, const Deadline& deadline) {
  constexpr Work kLongestSearch = 1'000'000;
  constexpr double kWorkOfATest = 2'000;
  std::vector<Graph> graphs;
  for (Work spent = 0; graphs.size() < wanted && !sizes_.empty() && !deadline.passed();) {
    const auto behind = std::ranges::min_element(sizes_, {}, &Size::clock);
    const Generator::State state = behind->generator->state();
    if (!behind->waiting.empty()) {
      graphs.push_back(std::move(behind->waiting.back().graph));
      behind->waiting.pop_back();
      behind->clock += kWorkOfATest / behind->share;
    } else if (state != Generator::State::Searching) {
      gaveUp_ |= state == Generator::State::Stuck;
      sizes_.erase(behind);
    } else if (spent < kLongestSearch) {
      spent += search(*behind, deadline);
    } else {
      break;
    }
  }
  return graphs;
}

Work SizeMix::search(Size& size, const Deadline& deadline) {
  // A generator remembers all that it has found, which over a night would fill the memory.
  constexpr std::size_t kMostRemembered = 1 << 18;
  // Each stretch of this without a graph makes a size's search count once more, so that sizes which
  // have none, but cannot prove it, fade away.
  constexpr double kBarrenStretch = 50'000;
  if (size.foundByGenerator > kMostRemembered) {
    size.generator = newGenerator(size.generator->size());
    size.foundByGenerator = 0;
  }
  const Work before = size.generator->spent();
  size.waiting = size.generator->step(deadline);
  const Work work = 1 + size.generator->spent() - before;
  // Graphs that were found together are alike.
  random_.shuffle(size.waiting);
  size.foundByGenerator += size.waiting.size();
  size.sinceLastGraph = size.waiting.empty() ? size.sinceLastGraph + work : 0;
  size.clock += static_cast<double>(work) / size.share *
                (1 + static_cast<double>(size.sinceLastGraph) / kBarrenStretch);
  return work;
}

}  // namespace cfgsmith
