#include "emit/program/operations/counters.hpp"

#include <fmt/core.h>

namespace cfgsmith::operations {
namespace {

Order mirrored(Order order) {
  constexpr std::array kMirrors{Order::Greater,     Order::GreaterOrEqual, Order::Less,
                                Order::LessOrEqual, Order::Equal,          Order::Unequal};
  return kMirrors[static_cast<std::size_t>(order)];
}

Order negated(Order order) {
  constexpr std::array kOpposites{Order::GreaterOrEqual, Order::Greater, Order::LessOrEqual,
                                  Order::Less,           Order::Unequal, Order::Equal};
  return kOpposites[static_cast<std::size_t>(order)];
}

}  // namespace

Counters::Counters(Composer& composer) : composer_(composer) {
  for (const BlockId id : composer.dominators->order) {
    if (composer.function().plans[id].decider == Decider::Counted) addLoop(id);
  }
}

void Counters::addLoop(BlockId test) {
  const Function& function = composer_.function();
  const Graph& graph = function.graph;
  const BlockId header = function.plans[test].countedLoop;
  Loop loop{header, kNoBlock, test};
  // Of the blocks that branch to the header, the back edge's is the last in structural order.
  for (const BlockId id : structuralOrder(graph)) {
    if (std::ranges::count(graph[id].succ, header) > 0) loop.latch = id;
  }
  composer_.block = test;
  loop.key = composer_.keyInBlock(static_cast<std::uint32_t>(Feature::Induction));
  composer_.random = composer_.streamFor(loop.key);
  Home home = Home::MinimalPhis;
  composer_.use(Feature::CountedLoops);
  const bool mayRunLong = composer_.program.functions.size() == 1 && loops_.empty();
  auto irregular = composer_.triesAside(Feature::IrregularCounters, 2);
  const bool isRegular = composer_.has(Feature::RegularLoops) && !irregular;
  if (irregular) {
    if (!composer_.has(Feature::RegularLoops)) home = drawHome(composer_);
    loop.induction = drawIrregularInduction(composer_, *irregular, test == loop.latch, mayRunLong);
  } else if (isRegular) {
    composer_.use(Feature::RegularLoops);
    // Most of a function's loops count alike, as those that can be fused do.
    loop.induction = drawRegularInduction(composer_.streamFor(
        composer_.random.oneIn(4) ? ~loop.key
                                  : composer_.keyInFunction(Feature::RegularLoops, ~0U)));
  } else if (composer_.has(Feature::Induction)) {
    composer_.use(Feature::Induction);
    home = drawHome(composer_);
    loop.induction = drawInduction(composer_, test == loop.latch, mayRunLong);
  } else {
    const std::uint32_t trips = composer_.random.below(5);
    loop.induction = {.trips = trips, .limit = trips, .stepsFirst = true};
  }
  composer_.block = graph.entry;
  loop.counter =
      addVariable(composer_, {fmt::format("i{}", loops_.size()), loop.induction.type, home});
  // Blocks that no branch reaches take their values from the entry.
  if (home != Home::Local) write(composer_, loop.counter, valueOf(loop, 0));
  loop.isVisibleIn.resize(graph.size());
  for (const BlockId id : std::span(composer_.dominators->order).subspan(1))
    loop.isVisibleIn[id] = id == header || loop.isVisibleIn[composer_.dominators->parent[id]];
  // Hardware runs a loop that has a guard, and there no wrong value may lead out of an array.
  if (isRegular && !function.plans[test].gated) {
    loop.sweepsIn.resize(graph.size());
    for (const BlockId id : std::span(composer_.dominators->order).subspan(1)) {
      loop.sweepsIn[id] = id == header || (id != graph[header].merge &&
                                           loop.sweepsIn[composer_.dominators->parent[id]]);
    }
  }
  loops_.push_back(std::move(loop));
}

ValueId Counters::valueOf(const Loop& loop, std::int64_t count) {
  const ValueType type = loop.induction.type;
  return type == kFloat ? constant(composer_, type, bitsOf(static_cast<float>(count) / 4))
                        : numeral(composer_, type, count);
}

ValueId Counters::endOf(const Loop& loop, Induction::End end) {
  const Induction& form = loop.induction;
  const std::int64_t least = end == Induction::End::Start ? form.start : form.limit;
  if (form.varies != end) return valueOf(loop, least);
  const ValueId added = compute(
      composer_, spv::OpBitwiseAnd, form.type,
      {converted(composer_, inputWord(composer_), form.type), valueOf(loop, kVariableTrips - 1)});
  return least == 0 ? added
                    : compute(composer_, spv::OpIAdd, form.type, {added, valueOf(loop, least)});
}

void Counters::step(Loop& loop) {
  const Induction& form = loop.induction;
  const bool isFloat = form.type == kFloat;
  const bool subtracts = form.step < 0 && loop.key % 2 == 0 && !form.irregularStep;
  const spv::Op op = form.irregularStep.value_or(subtracts ? (isFloat ? spv::OpFSub : spv::OpISub)
                                                           : (isFloat ? spv::OpFAdd : spv::OpIAdd));
  const ValueId before = read(composer_, loop.counter);
  const ValueId after = compute(composer_, op, form.type,
                                {before, valueOf(loop, subtracts ? -form.step : form.step)});
  write(composer_, loop.counter, after);
  loop.tested = form.testsNext ? after : before;
}

void Counters::startBlock() {
  std::erase_if(composer_.pool, [](const PoolVariable& entry) { return entry.activity == 0; });
  composer_.sweeps.clear();
  for (Loop& loop : loops_) {
    if (!loop.sweepsIn.empty() && loop.sweepsIn[composer_.block]) {
      const Induction& form = loop.induction;
      const auto [lowest, highest] = std::minmax({form.start, form.start + form.step * form.trips});
      composer_.sweeps.push_back({loop.counter, lowest, highest});
    }
    if (loop.induction.stepsFirst) {
      if (loop.header == composer_.block) step(loop);
    } else if (loop.isVisibleIn[composer_.block]) {
      composer_.pool.push_back({loop.counter, loop.key});
    }
  }
}

void Counters::endBlock() {
  const BlockId id = composer_.block;
  for (Loop& loop : loops_) {
    const Induction& form = loop.induction;
    if (id == loop.latch) {
      if (!form.stepsFirst) step(loop);
    } else if (std::ranges::count(composer_.function().graph[id].succ, loop.header) > 0) {
      write(composer_, loop.counter, endOf(loop, Induction::End::Start));
    }
  }
}

// Nothing in a loop changes its bound.
ValueId Counters::boundOf(const Loop& loop) {
  const Induction& form = loop.induction;
  if (form.bound == Induction::Bound::Constant) return endOf(loop, Induction::End::Limit);
  if (form.bound == Induction::Bound::Specialised) {
    const auto bits = static_cast<std::uint32_t>(form.limit);
    if (composer_.has(Feature::SpecOperations)) return specExpression(composer_, form.type, bits);
    return converted(composer_,
                     specConstant(composer_, bits, static_cast<std::uint32_t>(form.firstTested())),
                     form.type);
  }
  const auto outer = std::ranges::find_if(loops_.rbegin(), loops_.rend(), [&](const Loop& other) {
    return other.header != loop.header && other.isVisibleIn[loop.header];
  });
  const ValueId source = form.bound == Induction::Bound::Outer && outer != loops_.rend()
                             ? read(composer_, outer->counter)
                         : composer_.random.oneIn(2) ? inputWord(composer_)
                                                     : reloadedInputWord(composer_);
  const bool isFloat = form.type == kFloat;
  ValueId bound = kNoValue;
  if (isFloat) {
    bound = converted(composer_,
                      masked(composer_, converted(composer_, source, kUint), kVariableTrips - 1),
                      kFloat);
  } else {
    // From a minimum, a compiler can tell the most trips that there may be.
    const bool isCapped = loop.key % 3 == 0;
    const auto combined = [&](std::uint32_t opcode, ValueId value, std::uint32_t with) {
      return compute(composer_, opcode, form.type, {value, numeral(composer_, form.type, with)});
    };
    bound = combined(spv::OpBitwiseAnd, converted(composer_, source, form.type),
                     (isCapped ? 2 : 1) * kVariableTrips - 1);
    if (isCapped) {
      bound = combined(glsl(isSigned(form.type.scalar) ? GLSLstd450SMin : GLSLstd450UMin), bound,
                       kVariableTrips - 1);
    }
  }
  if (form.step != 1 || isFloat)
    bound = compute(composer_, isFloat ? spv::OpFMul : spv::OpIMul, form.type,
                    {bound, valueOf(loop, form.step)});
  if (form.firstTested() != 0)
    bound = compute(composer_, isFloat ? spv::OpFAdd : spv::OpIAdd, form.type,
                    {bound, valueOf(loop, form.firstTested())});
  return bound;
}

ValueId Counters::condition() {
  const Loop& loop = *std::ranges::find(loops_, composer_.block, &Loop::test);
  const Induction& form = loop.induction;
  composer_.random = composer_.streamFor(~loop.key);
  const bool isStepped = form.stepsFirst || loop.test == loop.latch;
  Arguments sides{isStepped ? loop.tested : read(composer_, loop.counter), boundOf(loop)};
  Order order = composer_.plan().fixedSlot == 0 ? negated(form.stays) : form.stays;
  // A cast would hide the counter from a compiler.
  const auto tested = [&](Order asked) {
    return compute(composer_, form.comparison(asked), kBool, sides);
  };
  if (form.stepsFirst || composer_.has(Feature::RegularLoops)) return tested(order);
  if (composer_.random.oneIn(4)) {
    std::swap(sides[0], sides[1]);
    order = mirrored(order);
  }
  if (!composer_.random.oneIn(6)) return tested(order);
  return compute(composer_, spv::OpLogicalNot, kBool, {tested(negated(order))});
}

}  // namespace cfgsmith::operations
