// A region is a run of block numbers, filled as a chain: each link is one block or one construct,
// and a construct's merge block starts the next link, so that blocks take on several roles.
#include "generator/growth/grower.hpp"

namespace cfgsmith {
namespace {

using Targets = absl::InlinedVector<BlockId, 4>;

// What the constructs around a region allow in it.
struct Context {
  BlockId selectionMerge = kNoBlock;
  BlockId switchMerge = kNoBlock;
  BlockId loopMerge = kNoBlock;
  BlockId loopContinue = kNoBlock;
  std::uint32_t depth = 0;
  bool mayReturn = true;
  // For Policy::avoidsQuirks.
  bool inLoopBody = false;
  bool inNestedContinue = false;
  bool inSwitch = false;
  bool innermostSwitchBlurred = false;
  bool inLoopInSwitch = false;

  [[nodiscard]] Targets exits() const {
    Targets open;
    for (const BlockId exit : {selectionMerge, switchMerge, loopMerge, loopContinue}) {
      if (exit != kNoBlock) open.push_back(exit);
    }
    return open;
  }
  [[nodiscard]] Context inner() const {
    Context result = *this;
    result.selectionMerge = kNoBlock;
    ++result.depth;
    return result;
  }
};

struct Region {
  BlockId first;
  BlockId size;
  Context context;
  BlockId onward = kNoBlock;     // Where the last block must branch, if anywhere.
  BlockId latchExit = kNoBlock;  // Where else a back-edge block may branch.
  bool startsPlain = false;
};

class Grower {
 public:
  Grower(BlockId size, const Policy& policy, Random& random) : policy_(policy), random_(random) {
    graph_.blocks.resize(size);
    regions_.push_back({0, size, {}});
  }

  Graph grow() {
    while (!regions_.empty()) {
      Region region = regions_.back();
      regions_.pop_back();
      fill(region);
    }
    return std::move(graph_);
  }

 private:
  void fill(Region& region) {
    const BlockId last = region.first + region.size - 1;
    Context& context = region.context;
    // MoreInteresting allows one outermost construct, so that one must take nearly all the room.
    const bool single = policy_.style.moreInteresting && context.depth == 0;
    bool afterLink = false;
    bool mustBePlain = region.startsPlain;
    for (BlockId at = region.first; at < last;) {
      const BlockId room = last - at - 1;
      const bool mayLink =
          !(policy_.style.vibrant || single) ||
          // Without an exit, a link before the last two blocks would force a second.
          (!afterLink && (room != 1 || !context.exits().empty()));
      const Policy::Node node = mustBePlain ? Policy::Link : chooseNode(at, room, context, mayLink);
      BlockId inside = 0;
      if (node >= Policy::Selection) {
        inside = single ? room - (room > 3 && random_.oneIn(4) ? 1 : 0) : chooseSize(room, context);
        inside = std::max(inside, fewestInside(node, context, mayLink));
        inside = std::min(inside, room);
      }
      const BlockId next = at + 1 + inside;
      switch (node) {
        case Policy::Link: branch(at, next, kNoBlock); break;
        case Policy::ExitFork: branch(at, next, random_.pick(context.exits())); break;
        case Policy::Selection: addSelection(at, next, context); break;
        case Policy::Switch: addSwitch(at, next, context); break;
        default: addLoop(at, next, context);
      }
      afterLink = node == Policy::Link || (node == Policy::Switch && inside == 0);
      mustBePlain = single && node >= Policy::Selection;
      context.innermostSwitchBlurred |= node == Policy::Switch && context.inSwitch;
      at = next;
    }
    finish(last, region);
  }

  // To Vibrant, a switch with nothing in it is a link.
  [[nodiscard]] BlockId fewestInside(Policy::Node node, const Context& context,
                                     bool mayLink) const {
    if (node == Policy::Loop) return policy_.style.moreInteresting ? 2 : 0;
    const bool canBeEmpty = node == Policy::Selection ? !context.inner().exits().empty() : mayLink;
    return policy_.style.vibrant && !canBeEmpty ? 1 : 0;
  }

  Policy::Node chooseNode(BlockId at, BlockId room, const Context& context, bool mayLink) {
    const bool hasExit = !context.exits().empty();
    const bool tooDeep = context.depth >= policy_.maxDepth && hasExit;
    std::array<bool, Policy::kNodeKinds> allowed{};
    allowed[Policy::Link] = mayLink;
    allowed[Policy::ExitFork] = hasExit;
    for (const auto node : {Policy::Selection, Policy::Switch, Policy::Loop}) {
      // An empty construct is worth having, but only now and then.
      allowed[node] = !tooDeep && room >= fewestInside(node, context, mayLink) &&
                      (room > 0 || !(mayLink || hasExit) || random_.percent(policy_.flat));
    }
    allowed[Policy::Loop] &= at > 0 && !(policy_.avoidsQuirks && context.inNestedContinue);
    allowed[Policy::Switch] &=
        !(policy_.avoidsQuirks && context.innermostSwitchBlurred && context.inLoopInSwitch);
    // A kind without weight is still the way out when nothing else fits.
    std::array<std::uint32_t, Policy::kNodeKinds> weights{};
    for (std::size_t node = 0; node < weights.size(); ++node) {
      const std::uint32_t lastResort = node <= Policy::Selection ? 1 : 0;
      weights[node] = allowed[node] ? policy_.weights[node] * 4096 + lastResort : 0;
    }
    if (weights == decltype(weights){}) return Policy::Link;
    return static_cast<Policy::Node>(random_.weighted(weights));
  }

  BlockId chooseSize(BlockId room, const Context& context) {
    if (context.depth + 1 >= policy_.maxDepth || random_.percent(policy_.flat / 2)) {
      return random_.between(random_.oneIn(4) ? 0 : std::min(room, 1U), std::min(room, 5U));
    }
    return random_.percent(policy_.deep)
               ? room - random_.below(std::min(room, 2U) + 1)
               : std::max(random_.below(room + 1), random_.below(room + 1));
  }

  // A share of `total`: often all or none of it, which is what makes nesting deep.
  BlockId share(BlockId total) {
    if (!random_.percent(policy_.deep)) return random_.below(total + 1);
    const BlockId small = random_.below(std::min(total, 1U) + 1);
    return random_.oneIn(2) ? small : total - small;
  }

  void branch(BlockId from, BlockId target, BlockId other) {
    Block& block = graph_[from];
    block.succ = {target};
    if (other != kNoBlock && other != target) block.succ.push_back(other);
    if (block.succ.size() == 2 && random_.oneIn(2)) std::swap(block.succ[0], block.succ[1]);
  }

  BlockId sometimes(BlockId target) { return random_.percent(policy_.forks) ? target : kNoBlock; }

  void finish(BlockId last, const Region& region) {
    const Targets exits = region.context.exits();
    const auto anyExit = [&] { return exits.empty() ? region.latchExit : random_.pick(exits); };
    if (region.latchExit != kNoBlock && random_.oneIn(3))
      return branch(last, region.onward, region.latchExit);
    if (region.onward != kNoBlock) return branch(last, region.onward, sometimes(anyExit()));
    if (exits.empty() || (region.context.mayReturn && random_.percent(policy_.returns))) return;
    const BlockId exit = anyExit();
    branch(last, exit, sometimes(anyExit()));
    if (graph_[last].succ.size() == 1 && random_.percent(policy_.repeats / 2)) {
      graph_[last].succ.push_back(exit);
    }
  }

  // Queues a region, and returns where an edge into it goes: `otherwise` if it is empty.
  BlockId open(const Region& region, BlockId otherwise) {
    if (region.size == 0) return otherwise;
    regions_.push_back(region);
    return region.first;
  }

  void addSelection(BlockId header, BlockId merge, const Context& outer) {
    Context context = outer.inner();
    context.selectionMerge = merge;
    const BlockId inside = merge - header - 1;
    const BlockId tailSize = inside > 1 && random_.oneIn(6) && random_.percent(policy_.joins)
                                 ? 1 + share(inside - 2)
                                 : 0;
    const BlockId arms = inside - tailSize;
    const BlockId firstSize = arms == 0 ? 0 : 1 + share(arms - 1);
    const BlockId tail = open({merge - tailSize, tailSize, context}, kNoBlock);
    const Targets exits = context.exits();
    const BlockId skip = tail != kNoBlock ? tail : random_.oneIn(3) ? random_.pick(exits) : merge;
    const BlockId second = open({header + 1 + firstSize, arms - firstSize, context, tail}, skip);
    const BlockId first =
        open({header + 1, firstSize, context, tail}, second == merge ? exits.back() : merge);
    graph_[header] = {Kind::Selection, {first, second}, merge};
    // With an arm to spare, both labels may name the other, or any one exit.
    if (firstSize == arms && policy_.repeats > 0 && random_.percent(policy_.repeats))
      graph_[header].succ.assign(2, arms > 0 ? first : random_.pick(exits));
    if (random_.oneIn(2)) std::swap(graph_[header].succ[0], graph_[header].succ[1]);
  }

  void addSwitch(BlockId header, BlockId merge, const Context& outer) {
    Context context = outer.inner();
    context.switchMerge = merge;
    context.inSwitch = true;
    context.innermostSwitchBlurred |= context.inLoopInSwitch;
    const std::uint32_t widest = std::max(policy_.style.maxSuccessors, 1U);
    BlockId left = merge - header - 1;
    Targets targets;
    for (BlockId cases = left == 0 ? 0 : random_.between(1, std::min(left, widest)); cases > 0;
         --cases) {
      const BlockId size = cases == 1 ? left : 1 + share(left - cases);
      const BlockId first = merge - left;
      const bool fallsThrough = cases > 1 && random_.percent(policy_.joins);
      targets.push_back(
          open({first, size, context, fallsThrough ? first + size : kNoBlock}, merge));
      left -= size;
    }
    if (targets.empty() || (targets.size() < widest && random_.oneIn(2))) {
      targets.insert(random_.oneIn(2) ? targets.begin() : targets.end(), merge);
    }
    while (targets.size() < widest && random_.percent(policy_.repeats)) {
      const std::uint32_t repeated = random_.below(targets.size());
      targets.insert(targets.begin() + repeated, BlockId{targets[repeated]});
    }
    // The default may be any of them: taking it out of the list keeps the others in order.
    auto* const fallback = targets.begin() + random_.below(targets.size());
    std::rotate(targets.begin(), fallback, fallback + 1);
    graph_[header] = {Kind::Switch, targets, merge};
  }

  void addLoop(BlockId header, BlockId merge, const Context& outer) {
    const BlockId inside = merge - header - 1;
    if (inside == 0) {
      graph_[header] = {Kind::Loop, {}, merge, header};
      return branch(header, header, random_.oneIn(8) ? kNoBlock : merge);
    }
    const BlockId shortest = std::min(inside, policy_.style.moreInteresting ? 2U : 1U);
    BlockId tailSize =
        shortest + (random_.percent(policy_.longContinues) ? share(inside - shortest) : 0);
    // A header at the start of the outermost continue construct would be a second outermost one.
    const bool startsPlain = policy_.style.moreInteresting && outer.depth == 0;
    if (startsPlain && tailSize == 3) tailSize = 2;
    const BlockId target = merge - tailSize;

    Context tail = outer.inner();
    tail.switchMerge = tail.loopMerge = tail.loopContinue = kNoBlock;
    tail.inLoopInSwitch = outer.inSwitch;
    Context body = tail;
    body.loopMerge = merge;
    body.loopContinue = target;
    body.inLoopBody = true;
    tail.mayReturn = false;
    tail.inNestedContinue |= outer.inLoopBody;
    open({target, tailSize, tail, header, merge, startsPlain}, kNoBlock);
    const BlockId start =
        open({header + 1, inside - tailSize, body}, random_.oneIn(8) ? merge : target);
    graph_[header] = {Kind::Loop, {}, merge, target};
    // Without a way out, a test could never enter the loop.
    branch(header, start, random_.oneIn(2) ? merge : sometimes(random_.oneIn(3) ? target : merge));
  }

  const Policy& policy_;
  Random& random_;
  Graph graph_;
  absl::InlinedVector<Region, 16> regions_;
};

}  // namespace

Graph grow(BlockId size, const Policy& policy, Random& random) {
  return Grower(size, policy, random).grow();
}

}  // namespace cfgsmith
