#include "generator/generate.hpp"

#include <tbb/parallel_for.h>

namespace cfgsmith {

Delivery generate(const Constraint& constraint, const Order& order,
                  const std::function<void(std::span<const Found>)>& sink) {
  // Each live generator holds memory, so larger sizes wait until smaller ones are done.
  constexpr std::size_t kSizesAtOnce = 16;
  Delivery delivery{0, Delivery::End::Exhausted};
  std::vector<std::unique_ptr<Generator>> live;
  for (BlockId nextSize = order.fewestBlocks;;) {
    if (delivery.count == order.count) return {delivery.count, Delivery::End::Enough};
    if (nextSize <= order.mostBlocks && live.size() < kSizesAtOnce) {
      live.push_back(std::make_unique<Generator>(nextSize++, constraint, order.search));
    }
    if (live.empty()) return delivery;
    if (order.deadline.passed()) return {delivery.count, Delivery::End::OutOfTime};
    std::vector<std::vector<Found>> fresh(live.size());
    tbb::parallel_for(std::size_t{0}, live.size(),
                      [&](std::size_t index) { fresh[index] = live[index]->step(order.deadline); });
    for (std::size_t index = 0; index < live.size(); ++index) {
      const auto wanted =
          std::min<std::uint64_t>(fresh[index].size(), order.count - delivery.count);
      if (wanted > 0) sink(std::span(fresh[index]).first(wanted));
      delivery.count += wanted;
      const Generator::State state = live[index]->state();
      if (state == Generator::State::Stuck) delivery.end = Delivery::End::Stuck;
      if (state == Generator::State::Exhausted && order.onProved)
        order.onProved(live[index]->size());
    }
    std::erase_if(live,
                  [](const auto& one) { return one->state() != Generator::State::Searching; });
  }
}

std::vector<Graph> generate(const Constraint& constraint, BlockId size, std::uint64_t count,
                            const Search& search) {
  std::vector<Graph> graphs;
  generate(constraint, {size, size, search, count}, [&](std::span<const Found> batch) {
    for (const Found& found : batch) graphs.push_back(found.graph);
  });
  return graphs;
}

}  // namespace cfgsmith
