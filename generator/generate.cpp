#include "generator/generate.hpp"

#include <list>

namespace cfgsmith {

Delivery generate(const Constraint& constraint, const Order& order,
                  const std::function<void(std::span<const Graph>)>& sink) {
  // Each live generator holds memory, so larger sizes wait until smaller ones are done.
  constexpr std::size_t kSizesAtOnce = 16;
  Delivery delivery{0, Delivery::End::Exhausted};
  std::list<Generator> turns;
  for (BlockId nextSize = order.fewestBlocks;;) {
    if (delivery.count == order.count) return {delivery.count, Delivery::End::Enough};
    if (nextSize <= order.mostBlocks && turns.size() < kSizesAtOnce) {
      turns.emplace_front(nextSize++, constraint, order.search);
    }
    if (turns.empty()) return delivery;
    if (order.deadline.passed()) return {delivery.count, Delivery::End::OutOfTime};
    const std::vector<Graph> fresh = turns.front().step(order.deadline);
    const auto wanted = std::min<std::uint64_t>(fresh.size(), order.count - delivery.count);
    sink(std::span(fresh).first(wanted));
    delivery.count += wanted;
    if (turns.front().state() == Generator::State::Stuck) delivery.end = Delivery::End::Stuck;
    if (turns.front().state() == Generator::State::Searching) {
      turns.splice(turns.end(), turns, turns.begin());
    } else {
      turns.pop_front();
    }
  }
}

std::vector<Graph> generate(const Constraint& constraint, BlockId size, std::uint64_t count,
                            const Search& search) {
  std::vector<Graph> graphs;
  generate(constraint, {size, size, search, count}, [&](std::span<const Graph> batch) {
    graphs.insert(graphs.end(), batch.begin(), batch.end());
  });
  return graphs;
}

}  // namespace cfgsmith
