#include "harness/targets/routed_tool.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

namespace cfgsmith {
namespace {

// What a translator gets wrong as it rebuilds scopes and control flow, in glslang's words.
bool breaksRuleOfScope(const Outcome& refusal) {
  static const RE2 kRules(
      "^'?#'? : (unknown variable|redefinition)|statement only allowed in|duplicate", RE2::Latin1);
  return RE2::PartialMatch(refusal.signature, kRules);
}

// Whether glslang's failure says nothing against the text.
bool isGlslangsOwn(const Outcome& failure, LaterRoute::Reader reader) {
  if (failure.status != Outcome::Status::Rejected) return true;
  return reader == LaterRoute::Reader::PartialGlslang && !breaksRuleOfScope(failure);
}

}  // namespace

RoutedTool::RoutedTool(const TargetOptions& options, const std::string& family)
    : Tool(options, family), laterRoutes_(laterRoutesOf(family)) {}

Outcome RoutedTool::run(const Job& job) {
  return job.route == 0 ? runFirstRoute(job.test) : follow(laterRoutes_[job.route - 1], job.test);
}

Outcome RoutedTool::follow(const LaterRoute& route, const Test& test) {
  using enum Outcome::Status;
  if (auto obstacle = obstacleOn(route, test)) return {Skipped, std::move(*obstacle)};
  const std::string output = freshFile("out.spv");
  const RouteLines lines =
      route.lines({program(), fileWith("in.spv", asBytes(test.module)), output},
                  freshFile(textFileOn(route, test)), test);

  Outcome outcome = step({fmt::format("translating to {}", route.language)}, lines.write);
  // The first route has taken the test, so it is the language that lacks something.
  if (outcome.status == Rejected) return {Skipped, outcome.signature};
  if (outcome.status != Done) return outcome;
  if (lines.adapt) {
    outcome = step({"adapting the text to Vulkan", Stage::Actor::Cfgsmith}, *lines.adapt);
    if (outcome.status != Done) return outcome;
  }

  outcome = step({fmt::format("compiling the {}{}", route.language,
                              route.usesGlslang() ? " with glslang" : "")},
                 lines.read);
  if (outcome.status == Done) outcome = collectModule(test, output);
  if (outcome.status == Done) return outcome;
  if (route.usesGlslang() && isGlslangsOwn(outcome, route.reader))
    return {Skipped, "glslang fails: " + outcome.signature};
  outcome = unlessDeclined(std::move(outcome));
  if (outcome.status == Rejected) outcome.status = BadOutput;
  return outcome;
}

}  // namespace cfgsmith
