#include "harness/reduce/test_edits.hpp"

#include "spirv/editing/editable_module.hpp"

namespace cfgsmith {
namespace {

Test withInvocations(Test test, std::uint32_t count) {
  if (count < test.workgroupSize) {
    EditableModule module(test.module);
    for (Statement& mode : module.globals) {
      if (mode.op == spv::OpExecutionMode && mode[1] == spv::ExecutionModeLocalSize)
        mode.operands[2].word = count;
    }
    test.module = module.words();
    test.workgroupSize = count;
  }
  test.invocations = count / test.workgroupSize * test.workgroupSize;
  return test;
}

bool declaresBinding(const Words& module, std::uint32_t binding) {
  return std::ranges::any_of(instructionsOf(module), [&](const Instruction& instruction) {
    return instruction.op == spv::OpDecorate && instruction.operands[1] == spv::DecorationBinding &&
           instruction.operands[2] == binding;
  });
}

}  // namespace

std::vector<Test> withFewerInvocations(const Test& test) {
  std::vector<Test> smaller;
  if (test.stage() != ShaderStage::Compute) return smaller;
  for (std::uint32_t count = 1; count < test.invocations; count *= 2)
    smaller.push_back(withInvocations(test, count));
  return smaller;
}

Test withShorterBuffers(Test test, const Audit& run, const Words& actual) {
  const auto neededOf = [&](std::size_t start, std::size_t size, std::size_t used) {
    std::size_t needed = size;
    while (needed > std::max<std::size_t>(used, 1) &&
           (actual.size() != test.expected.size() ||
            actual[start + needed - 1] == test.expected[start + needed - 1]))
      --needed;
    return needed;
  };
  std::size_t traceWords =
      test.ownBuffers.empty() ? neededOf(0, test.traceWords(), run.outputWords[0]) : 0;
  std::vector<OwnBuffer> kept;
  for (std::size_t index = 0, start = 0; index < test.ownBuffers.size(); ++index) {
    OwnBuffer buffer = test.ownBuffers[index];
    buffer.start.resize(neededOf(start, buffer.start.size(), run.outputWords.at(index)));
    start += test.ownBuffers[index].start.size();
    if (!declaresBinding(test.module, buffer.binding)) continue;
    traceWords += buffer.start.size();
    kept.push_back(std::move(buffer));
  }
  test.ownBuffers = std::move(kept);
  if (test.ownBuffers.empty()) test.input.resize(std::max<std::size_t>(run.inputWords, 1));
  test.expected.resize(std::max<std::size_t>(traceWords, 1) + test.stageOutputs());
  return test;
}

}  // namespace cfgsmith
