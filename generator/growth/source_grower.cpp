// A budget of blocks is handed down the program. A statement takes what it needs when empty, and
// its bodies share the rest, so that blocks go into nesting. No statement makes just one block, so
// no budget is ever 1.
#include "generator/growth/source_grower.hpp"

#include <algorithm>
#include <array>

namespace cfgsmith::source {
namespace {

using Form = Statement::Form;

// One programmer's habits. Each function draws its own.
struct Habits {
  std::array<std::uint32_t, 5> forms;  // Weights, by Form.
  std::array<std::uint32_t, 3> jumps;  // Weights of break, continue and return.
  std::uint32_t maxDepth;
  // Percentages.
  std::uint32_t sequences;  // A body holds one more statement.
  std::uint32_t guards;     // A body in a loop holds one more `if (...) break;` or the like.
  std::uint32_t elses;
  std::uint32_t elseIfs;
  std::uint32_t shortCircuits;
  std::uint32_t jumpingArms;
  std::uint32_t fallThroughs;

  static Habits draw(Random& random) {
    const auto any = [&](std::initializer_list<std::uint32_t> some) { return random.pick(some); };
    return {.forms = {any({6, 8, 12}), any({0, 0, 1, 2, 6}), any({3, 6, 12}), any({0, 1, 2, 6}),
                      any({0, 1, 2, 4})},
            .jumps = {any({2, 4, 8}), any({0, 2, 4, 8}), any({0, 0, 1, 4})},
            .maxDepth = any({4, 6, 12, 24}),
            .sequences = any({20, 35, 50}),
            .guards = any({10, 30, 45, 55}),
            .elses = any({25, 50, 75}),
            .elseIfs = any({0, 10, 40}),
            .shortCircuits = any({0, 0, 8, 25}),
            .jumpingArms = any({25, 50, 70, 90}),
            .fallThroughs = any({0, 25, 60})};
  }
};

struct Scope {
  std::uint32_t depth = 0;
  bool mayBreak = false;
  bool mayContinue = false;
  bool mustComplete = false;  // Code follows, which would be dead if every path jumped.

  [[nodiscard]] Scope inside(const Statement& statement) const {
    return {depth + 1, mayBreak || statement.form != Form::If, mayContinue || statement.isLoop()};
  }
};

class FunctionGrower {
 public:
  FunctionGrower(FrontEnd frontEnd, Random& random)
      : frontEnd_(frontEnd), habits_(Habits::draw(random)), random_(random) {}

  // Adds statements at the start of a body, or of one nested in it.
  void addSomewhere(Body& body, BlockId budget, Scope scope = {}) {
    if (body.statements.empty() || random_.oneIn(4)) {
      scope.mustComplete = scope.depth > 0 || !body.statements.empty();
      return addStatements(body, budget, scope);
    }
    Statement& host = random_.pick(body.statements);
    addSomewhere(random_.pick(host.bodies), budget, scope.inside(host));
  }

 private:
  // One of two parts, of which either may be 0 but neither is 1. Mostly one is small.
  BlockId share(BlockId budget) {
    BlockId part = random_.oneIn(3) ? random_.below(budget + 1) : 2 * random_.below(2);
    if (part == 1 || part + 1 >= budget) part = 0;
    return random_.oneIn(2) ? part : budget - part;
  }

  void addStatements(Body& body, BlockId budget, Scope scope) {
    constexpr BlockId kLargestLeaf = 8;
    constexpr BlockId kGuardSize = 2;
    std::uint32_t guards = 0;
    for (; scope.mayContinue && budget >= kGuardSize && budget != kGuardSize + 1 &&
           random_.percent(habits_.guards);
         budget -= kGuardSize)
      ++guards;
    scope.mustComplete |= guards > 0;
    std::vector<Statement> added;
    while (budget > 0) {
      BlockId part = budget;
      if (scope.depth >= habits_.maxDepth && budget > kLargestLeaf + 1) {
        part = random_.between(2, kLargestLeaf);
      } else if (budget >= 4 && random_.percent(habits_.sequences / (scope.depth == 0 ? 2 : 1))) {
        part = std::clamp(share(budget), 2U, budget - 2);
      }
      budget -= part;
      Scope own = scope;
      own.mustComplete |= budget > 0;
      added.push_back(growStatement(part, own, std::nullopt));
    }
    for (; guards > 0; --guards) {
      added.insert(added.begin() + random_.below(added.size() + 1),
                   {Form::If, {}, {{.jump = pickJump(scope)}}});
    }
    body.statements.insert(body.statements.begin(), std::move_iterator(added.begin()),
                           std::move_iterator(added.end()));
  }

  Statement growStatement(BlockId budget, const Scope& scope, std::optional<Form> form) {
    // Most of what a compiler has to think about is inside a loop.
    auto weights = habits_.forms;
    if (!scope.mayContinue) weights[static_cast<std::size_t>(Form::If)] /= 2;
    while (true) {
      Body alone;
      alone.statements.push_back(
          drawEmpty(form ? *form : static_cast<Form>(random_.weighted(weights))));
      // What legalising saves depends on the bodies.
      const FrontEnd costed = frontEnd_ == FrontEnd::Glslang ? frontEnd_ : FrontEnd::Dxc;
      const BlockId cost = layOut(alone, costed).size() - 1;
      if (cost > budget || cost + 1 == budget) continue;
      fillBodies(alone.statements[0], budget - cost, scope);
      return std::move(alone.statements[0]);
    }
  }

  Condition drawCondition() {
    Condition condition;
    while (random_.percent(habits_.shortCircuits))
      condition.shortCircuited.push_back(drawCondition());
    return condition;
  }

  Statement drawEmpty(Form form) {
    Statement statement{form, {}, std::vector<Body>(1)};
    if (form == Form::Switch) {
      statement.bodies.resize(random_.between(1, 4));
      for (Body& body : statement.bodies) body.literals = random_.oneIn(6) ? 2 : 1;
      if (random_.oneIn(3)) return statement;
      const std::size_t cases = statement.bodies.size();
      const std::size_t fallback = random_.oneIn(3) ? random_.below(cases) : cases - 1;
      statement.defaultCase = fallback;
      --statement.bodies[fallback].literals;
    } else if (form == Form::Forever) {
      statement.bodies[0].statements.push_back({Form::If, {}, {{.jump = Jump::Break}}});
    } else {
      statement.condition = drawCondition();
      if (form == Form::If && random_.percent(habits_.elses)) statement.bodies.emplace_back();
    }
    return statement;
  }

  void fillBodies(Statement& statement, BlockId budget, const Scope& outer) {
    std::vector<Body>& bodies = statement.bodies;
    std::vector<BlockId> budgets(bodies.size());
    for (BlockId& part : std::span(budgets).subspan(1)) budget -= part = share(budget);
    budgets[0] = budget;
    random_.shuffle(budgets);
    const bool canBeSkipped = statement.form == Form::While ||
                              (statement.form == Form::If && bodies.size() == 1) ||
                              (statement.form == Form::Switch && !statement.defaultCase);
    const bool needsWayOut =
        statement.form == Form::Forever || (outer.mustComplete && !canBeSkipped);
    const std::size_t wayOut = needsWayOut ? random_.below(bodies.size()) : bodies.size();
    for (std::size_t index = 0; index < bodies.size(); ++index) {
      Body& body = bodies[index];
      Scope scope = outer.inside(statement);
      if (index != wayOut) body.jump = drawJump(statement, budgets[index] == 0, scope);
      if (statement.form == Form::Switch && body.jump == Jump::None &&
          (index == wayOut || !random_.percent(habits_.fallThroughs)))
        body.jump = Jump::Break;
      scope.mustComplete = index == wayOut || body.jump != Jump::None;
      if (statement.form == Form::If && index == 1 && budgets[index] > 0 &&
          scope.depth < habits_.maxDepth && random_.percent(habits_.elseIfs)) {
        body.statements.push_back(growStatement(budgets[index], scope, Form::If));
      } else {
        addStatements(body, budgets[index], scope);
      }
      // Its conditional break may be anywhere.
      if (statement.form == Form::Forever) random_.shuffle(body.statements);
    }
  }

  // Mostly a jump is all that an arm does, and a loop's body seldom ends in one.
  Jump drawJump(const Statement& statement, bool isEmpty, const Scope& scope) {
    const std::uint32_t rarity = statement.isLoop() ? 10 : isEmpty ? 1 : 3;
    return random_.percent(habits_.jumpingArms / rarity) ? pickJump(scope) : Jump::None;
  }

  // Outside any loop or switch it may be none, or else every function would be full of returns.
  Jump pickJump(const Scope& scope) {
    const std::array<std::uint32_t, 4> weights{
        scope.mayBreak ? 0U : 4U, scope.mayBreak ? habits_.jumps[0] : 0,
        scope.mayContinue ? habits_.jumps[1] : 0, habits_.jumps[2]};
    return static_cast<Jump>(random_.weighted(weights));
  }

  FrontEnd frontEnd_;
  Habits habits_;
  Random& random_;
};

// Legalising adds and removes blocks, and so does dead code. What is missing is grown afterwards.
std::optional<Compiled> tryToGrow(BlockId size, FrontEnd frontEnd, Random& random) {
  constexpr BlockId kMostMisses = 8;
  FunctionGrower grower(frontEnd, random);
  Compiled grown{{}, frontEnd, layOut({}, frontEnd)};
  for (BlockId misses = 0; grown.graph.size() < size;) {
    const BlockId missing = size - grown.graph.size();
    if (misses == kMostMisses) return std::nullopt;
    Body function = grown.function;
    grower.addSomewhere(function, std::max(missing - missing * misses / kMostMisses, 2U));
    Graph graph = layOut(function, frontEnd);
    const bool isCloser = graph.size() > grown.graph.size() && graph.size() <= size;
    misses = isCloser ? 0 : misses + 1;
    if (isCloser) grown = {std::move(function), frontEnd, std::move(graph)};
  }
  return grown;
}

}  // namespace

Compiled growFunction(BlockId size, Random& random) {
  // Most SPIR-V comes from glslang, and DXC legalises unless told not to.
  constexpr std::array<std::uint32_t, 3> kFrontEndWeights{4, 1, 3};
  if (size == 2) {
    const Body emptySwitch{{{Form::Switch}}};
    return {emptySwitch, FrontEnd::Dxc, layOut(emptySwitch, FrontEnd::Dxc)};
  }
  const auto frontEnd = static_cast<FrontEnd>(random.weighted(kFrontEndWeights));
  while (true) {
    if (auto grown = tryToGrow(size, frontEnd, random)) return std::move(*grown);
  }
}

}  // namespace cfgsmith::source
