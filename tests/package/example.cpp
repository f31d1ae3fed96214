#include <iostream>

#include "emit/amber.hpp"
#include "generator/generate.hpp"
#include "model/check.hpp"

int main() {
  using namespace cfgsmith;
  const Graph graph = generate(where("Valid && #LoopHeader = 2"), 12, 1).at(0);
  if (!check(graph, RuleSet::specification()).valid()) return 1;
  std::cout << toAmber(makeTest(makeProgram(Recipe::of(graph, {Feature::Phi}, {}, 0))));
}
