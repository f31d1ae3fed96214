// A compiler that copies its input, but for the planted bugs that CFGSMITH_MOCK_BUGS lists. It is
// ground truth for grouping. About half of the triggers are things that no tag names, several
// overlap, and several bugs share a symptom.
//
//   CFGSMITH_MOCK_BUGS=wrong-switch,crash-kill cfgsmith-mock-compiler IN.spv OUT.spv
//   cfgsmith-mock-compiler            lists the bugs
#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <spirv/unified1/spirv.hpp>

#include "model/traits.hpp"
#include "spirv/graphs.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

// The labels of the blocks at which a bug strikes; 0 stands for the module's declarations.
using Sites = Words;

struct Module {
  Words words;
  std::vector<Instruction> code = instructionsOf(words);
  std::vector<FunctionGraph> functions = graphsOf(words);

  template <class Test>
  [[nodiscard]] Sites where(Test test) const {
    Sites sites;
    std::uint32_t label = 0;
    for (const Instruction& instruction : code) {
      if (instruction.op == spv::OpLabel) label = instruction.operands[0];
      if (test(instruction)) sites.push_back(label);
    }
    return sites;
  }
  [[nodiscard]] Sites with(spv::Op op, std::size_t leastOperands = 0) const {
    return where(
        [=](const Instruction& i) { return i.op == op && i.operands.size() >= leastOperands; });
  }
  [[nodiscard]] Sites with(std::string_view trait) const {
    const auto index =
        static_cast<std::size_t>(std::ranges::find(traitNames(), trait) - traitNames().begin());
    Sites sites;
    for (const FunctionGraph& function : functions) {
      for (const BlockId block : blocksWithTrait(function.graph, index))
        sites.push_back(function.labels[block]);
    }
    return sites;
  }
  [[nodiscard]] Sites withLoopControl(std::uint32_t mask) const {
    return where(
        [=](const Instruction& i) { return i.op == spv::OpLoopMerge && i.operands[2] == mask; });
  }
  [[nodiscard]] Sites withConstantCondition() const {
    Words constants;
    for (const auto& [op, operands] : code) {
      if (op == spv::OpConstantTrue || op == spv::OpConstantFalse) constants.push_back(operands[1]);
    }
    return where([&](const Instruction& i) {
      return i.op == spv::OpBranchConditional && std::ranges::count(constants, i.operands[0]) > 0;
    });
  }
};

Sites atLeast(std::size_t count, const Sites& sites) {
  return sites.size() >= count ? sites : Sites();
}
Sites onlyIf(bool condition, const Sites& sites) { return condition ? sites : Sites(); }
Sites both(Sites sites, const Sites& others) {
  std::erase_if(sites, [&](std::uint32_t site) { return std::ranges::count(others, site) == 0; });
  return sites;
}

enum class Effect : std::uint8_t { LoseStore, LoseTerminator, Segfault, Abort, Exit, Hang };

struct Bug {
  std::string_view name;
  Effect effect;
  std::string_view says;  // With {0} for a site.
  Sites (*sites)(const Module&);
};

constexpr std::string_view kCfgStack =
    "/opt/mock/libmock.so(+0x1a20)[0x7f{0:06x}]\n/opt/mock/libmock.so(+0x2b44)[0x7e{0:06x}]\n";
constexpr std::string_view kUnknown = "The driver returned ErrorUnknown\n";
constexpr std::string_view kCannotLower = "error: line {0}: cannot lower block %{0}\n";

using enum Effect;
using M = const Module&;
constexpr auto kBugs = std::to_array<Bug>({
    {"wrong-switch", LoseStore, "", [](M m) { return m.with(spv::OpSwitch); }},
    {"wrong-selection", LoseStore, "", [](M m) { return m.with("selection"); }},
    {"wrong-call", LoseStore, "", [](M m) { return m.with(spv::OpFunctionCall); }},
    {"wrong-loop-phi", LoseStore, "",
     [](M m) { return both(m.with(spv::OpLoopMerge), m.with(spv::OpPhi)); }},
    {"wrong-return-in-loop", LoseStore, "", [](M m) { return m.with("return-in-loop"); }},
    {"wrong-do-while", LoseStore, "", [](M m) { return m.with("conditional-back-edge"); }},
    {"wrong-constant", LoseStore, "", [](M m) { return m.withConstantCondition(); }},
    {"crash-three-loops", Segfault, "", [](M m) { return atLeast(3, m.with(spv::OpLoopMerge)); }},
    {"crash-kill", Segfault, "", [](M m) { return m.with(spv::OpKill); }},
    {"crash-loop-and-switch", Segfault, "",
     [](M m) { return onlyIf(!m.with(spv::OpLoopMerge).empty(), m.with(spv::OpSwitch)); }},
    {"crash-wide-switch", Segfault, "", [](M m) { return m.with(spv::OpSwitch, 8); }},
    {"crash-spec-constant", Segfault, "", [](M m) { return m.with(spv::OpSpecConstant); }},
    {"stack-nested-loop", Segfault, kCfgStack, [](M m) { return m.with("loop-in-loop"); }},
    {"stack-early-join", Segfault, kCfgStack, [](M m) { return m.with("early-join"); }},
    {"stack-unreachable", Segfault, "#0 0x55{0:04x} in pruneBlock cfg.cpp:80\n#1 0x56 in run\n",
     [](M m) { return m.with(spv::OpUnreachable); }},
    {"sanitizer-equal-labels", Exit,
     "=={0}==ERROR: AddressSanitizer: heap-use-after-free on address 0x60{0:04x}\n"
     "    #0 0x55{0:04x} in Edge::target() edge.cpp:12\n    #1 0x56 in fold() fold.cpp:3\n",
     [](M m) { return m.with("equal-labels"); }},
    {"assert-many-returns", Abort, "mock: /src/merge.cpp:41: Assertion `exits < 4' failed.\n",
     [](M m) { return atLeast(4, m.with(spv::OpReturn)); }},
    {"unknown-in-continue", Exit, kUnknown, [](M m) { return m.with("construct-in-continue"); }},
    {"unknown-weights", Exit, kUnknown, [](M m) { return m.with(spv::OpBranchConditional, 5); }},
    {"reject-wide-phi", Exit, kCannotLower, [](M m) { return m.with(spv::OpPhi, 8); }},
    {"reject-unroll", Exit, kCannotLower, [](M m) { return m.withLoopControl(1); }},
    {"reject-large", Exit, "error: {0} is past the last block\n",
     [](M m) { return atLeast(20, m.with(spv::OpLabel)); }},
    {"reject-new-version", Exit, "",
     [](M m) { return onlyIf(versionOf(m.words).minor >= 5, m.with(spv::OpSelectionMerge)); }},
    {"hang-demote", Hang, "", [](M m) { return m.with(spv::OpDemoteToHelperInvocation); }},
    {"hang-fall-through", Hang, "", [](M m) { return m.with("fall-through"); }},
    {"hang-dont-unroll", Hang, "",
     [](M m) { return both(m.withLoopControl(2), m.with("single-block-loop")); }},
    {"invalid-loop-in-selection", LoseTerminator, "",
     [](M m) { return m.with("loop-in-selection"); }},
    {"invalid-dead-continue", LoseTerminator, "",
     [](M m) { return m.with("unbranched-continue"); }},
});

// The module less one instruction of each of the blocks.
Words damaged(const Module& module, const Sites& lostStores, const Sites& lostTerminators) {
  constexpr std::size_t kHeaderWords = 5;
  Words output(module.words.begin(), module.words.begin() + kHeaderWords);
  std::uint32_t label = 0;
  for (std::size_t index = 0; index < module.code.size(); ++index) {
    const auto& [op, operands] = module.code[index];
    if (op == spv::OpLabel) label = operands[0];
    const std::uint32_t next = index + 1 < module.code.size() ? module.code[index + 1].op : 0;
    const bool writesTrace = op == spv::OpStore && module.code[index - 1].op == spv::OpAccessChain;
    const bool endsBlock = label != 0 && op != spv::OpFunction && op != spv::OpFunctionParameter &&
                           (next == spv::OpLabel || next == spv::OpFunctionEnd);
    if ((writesTrace && std::ranges::count(lostStores, label) > 0) ||
        (endsBlock && std::ranges::count(lostTerminators, label) > 0))
      continue;
    output.insert(output.end(), operands.data() - 1, operands.data() + operands.size());
  }
  return output;
}

int compile(const char* input, const char* output, const std::vector<std::string>& planted) {
  const Module module{moduleFromBytes(readFile(input))};
  Sites lostStores;
  Sites lostTerminators;
  for (const Bug& bug : kBugs) {
    const Sites sites = std::ranges::count(planted, bug.name) > 0 ? bug.sites(module) : Sites();
    if (sites.empty()) continue;
    fmt::print(stderr, fmt::runtime(bug.says), sites.back());
    switch (bug.effect) {
      case LoseStore: lostStores.insert(lostStores.end(), sites.begin(), sites.end()); break;
      case LoseTerminator: lostTerminators.push_back(sites[0]); break;
      case Segfault: std::signal(SIGSEGV, SIG_DFL); return raise(SIGSEGV);
      case Abort: std::abort();
      case Exit: return 1;
      case Hang: return pause();
    }
  }
  writeFile(output, asBytes(damaged(module, lostStores, lostTerminators)));
  return 0;
}

}  // namespace
}  // namespace cfgsmith

int main(int count, char** arguments) try {
  using namespace cfgsmith;
  const char* const planted = std::getenv("CFGSMITH_MOCK_BUGS");
  if (count == 3)
    return compile(arguments[1], arguments[2], commaSeparated({planted != nullptr ? planted : ""}));
  for (const Bug& bug : kBugs) fmt::print("{}\n", bug.name);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "cfgsmith-mock-compiler: %s\n", error.what());
  return 2;
}
