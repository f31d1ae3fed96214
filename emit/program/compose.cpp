// The order of a block's operations.
#include "emit/program/operations/branches.hpp"
#include "emit/program/operations/counters.hpp"
#include "emit/program/operations/operations.hpp"
#include "emit/program/operations/tracing.hpp"

namespace cfgsmith {
namespace {

using namespace operations;

// The statements that are not assignments.
struct Effect {
  Feature feature;
  std::uint32_t percent;  // Of blocks.
  void (*draw)(Composer&);
};

constexpr auto kEffects = std::to_array<Effect>({
    {Feature::SparseVariables, 12, drawObservation},
    {Feature::Undef, 35, drawGuardedAccess},
    {Feature::Atomics, 30, drawAtomic},
    {Feature::Aliasing, 50, drawBufferAccess},
    {Feature::Images, 35, drawImageAccess},
    {Feature::RegularLoops, 85, drawElementUpdates},
    {Feature::Copies, 35, drawCopy},
    {Feature::SubgroupOperations, 40, drawSubgroupOperation},
    {Feature::Ballots, 75, drawBallot},
    {Feature::Derivatives, 75, drawDerivative},
    {Feature::HelperInvocations, 35, drawHelperTest},
});

// The blocks that only work a loop: headers, continue targets, and forks that head nothing.
std::vector<bool> loopControlIn(const Graph& graph) {
  std::vector<bool> controls(graph.size());
  for (BlockId id = 0; id < graph.size(); ++id) {
    const Block& block = graph[id];
    if (block.kind == Kind::Loop) controls[id] = controls[block.continueTarget] = true;
    if (block.kind == Kind::Plain && block.succ.size() > 1) controls[id] = true;
  }
  return controls;
}

void addStatements(Composer& composer, bool controlsLoop) {
  struct Statement {
    std::uint64_t rank;
    std::uint32_t key;
    const Effect* effect;
    PoolVariable target;
  };
  absl::InlinedVector<Statement, 8> statements;
  const auto offer = [&](std::uint32_t subject, std::uint32_t percent, const Effect* effect,
                         PoolVariable target) {
    const std::uint32_t key = composer.keyInBlock(subject);
    Random random = composer.streamFor(key);
    if (random.percent(percent)) statements.push_back({random.next(), key, effect, target});
  };
  for (const PoolVariable& entry : composer.pool) {
    // Source programs do their work in the other blocks, and so do the variables that stand alone.
    offer(entry.key,
          entry.isOperand ? entry.activity
          : controlsLoop  ? entry.activity / 4
                          : 2 * entry.activity,
          nullptr, entry);
  }
  for (const Effect& effect : kEffects) {
    if (composer.has(effect.feature))
      offer(static_cast<std::uint32_t>(effect.feature), effect.percent, &effect, {});
  }
  std::ranges::sort(statements, {}, &Statement::rank);
  for (const Statement& statement : statements) {
    if (!composer.begin(statement.key)) continue;
    markSource(composer, statement.key);
    if (statement.effect != nullptr) {
      statement.effect->draw(composer);
    } else {
      drawAssignment(composer, statement.target);
    }
  }
}

void composeFunction(Composer& composer) {
  const Graph& graph = composer.function().graph;
  Tracer tracer(composer);
  enterStage(composer);
  drawVariables(composer);
  Counters counters(composer);
  describeFunction(composer);
  Brancher brancher(composer, tracer, counters);
  const std::vector<bool> controlsLoop = loopControlIn(graph);
  // Dominators come first, so that a block can use their values.
  for (const BlockId id : completed(composer.dominators->order, graph.size())) {
    composer.enterBlock(id);
    markSource(composer, 0);
    counters.startBlock();
    tracer.startBlock();
    if (!composer.plan().isBare) addStatements(composer, controlsLoop[id]);
    tracer.recordAndCall();
    if (graph[id].succ.empty() && composer.plan().ending != Ending::Unreachable) {
      storeResults(composer);
      tracer.leave();
    }
    drawDemotion(composer);
    counters.endBlock();
    if (composer.plan().decider != Decider::None) brancher.decide();
    markSource(composer, 1);
  }
}

}  // namespace

void compose(const Recipe& recipe, Program& program) {
  Composer composer(recipe, program);
  for (std::uint32_t index = 0; index < program.functions.size(); ++index) {
    composer.enterFunction(index);
    composeFunction(composer);
  }
}

}  // namespace cfgsmith
