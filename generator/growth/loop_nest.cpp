#include "generator/growth/loop_nest.hpp"

#include "generator/growth/front_end.hpp"

namespace cfgsmith::source {
namespace {

Statement drawLeaf(Random& random) {
  using enum Statement::Form;
  if (!random.oneIn(6)) return {If, {}, std::vector<Body>(random.between(1, 2))};
  const Body breaks{.jump = Jump::Break, .literals = 1};
  return {Switch, {}, std::vector<Body>(random.between(1, 3), breaks)};
}

// The loops are shared out between this level and those inside it.
Body growBodyWith(std::uint32_t loops, bool isInLoop, Random& random) {
  using enum Statement::Form;
  Body body;
  while (loops > 0) {
    const std::uint32_t inside = random.oneIn(2) ? 0 : random.below(loops);
    loops -= inside + 1;
    Statement loop{random.oneIn(8) ? DoWhile : While, {}, {growBodyWith(inside, true, random)}};
    if (random.oneIn(8)) loop = {If, {}, {{{std::move(loop)}}}};
    body.statements.push_back(std::move(loop));
  }
  if (isInLoop && random.oneIn(2)) {
    body.statements.insert(body.statements.begin() + random.below(body.statements.size() + 1),
                           drawLeaf(random));
  }
  return body;
}

}  // namespace

Graph growLoopNest(Random& random) {
  const Body function = growBodyWith(random.between(1, 4), false, random);
  return layOut(function, random.pick(std::array{FrontEnd::Glslang, FrontEnd::Glslang,
                                                 FrontEnd::Dxc, FrontEnd::DxcLegalised}));
}

}  // namespace cfgsmith::source
