// Edits that take a statement, or a part of one, away.
#include "harness/reduce/edits/edits.hpp"
#include "spirv/opcodes.hpp"

namespace cfgsmith::edits {
namespace {

Edits dropEach(const Survey& survey, const std::function<bool(const Statement&)>& isUnwanted) {
  Edits found;
  for (const std::vector<Place>* places : {&survey.code, &survey.globals}) {
    for (const Place& place : *places) {
      if (!survey.isPinned(survey.at(place)) && isUnwanted(survey.at(place)))
        found.emplace_back([=](EditableModule& module) { place.in(module) = {}; });
    }
  }
  return found;
}

bool anyStatement(const Survey& survey, const std::function<bool(const Statement&)>& matches) {
  bool found = false;
  survey.module.forEach([&](const Statement& statement) { found |= matches(statement); });
  return found;
}

// The others are needed for validity, or promise an order that the interpreter takes for granted.
bool isOptionalDecoration(const Statement& statement) {
  if (statement.op != spv::OpDecorate && statement.op != spv::OpMemberDecorate) return false;
  const std::uint32_t decoration = statement[statement.op == spv::OpDecorate ? 1 : 2];
  if (decoration == spv::DecorationBuiltIn)
    return statement.operands.back().word == spv::BuiltInWorkgroupSize;
  return decoration == spv::DecorationRelaxedPrecision || decoration == spv::DecorationSpecId ||
         decoration == spv::DecorationRestrict || decoration == spv::DecorationNonReadable ||
         decoration == spv::DecorationNoContraction || decoration == spv::DecorationNoSignedWrap ||
         decoration == spv::DecorationNoUnsignedWrap || decoration == spv::DecorationNonWritable;
}

// How many operands it needs, and whether the last of those is a mask that may be empty.
std::optional<std::pair<std::size_t, bool>> essentialsOf(const Statement& statement) {
  switch (statement.op) {
    case spv::OpLoopMerge: return {{3, true}};
    case spv::OpSelectionMerge: return {{2, true}};
    case spv::OpBranchConditional: return {{3, false}};
    case spv::OpVariable: return {{1, false}};
    default: return std::nullopt;
  }
}

}  // namespace

Edits dropDebugInformation(const Survey& survey) {
  return dropEach(survey, [](const Statement& statement) {
    const std::uint32_t op = statement.op;
    return (op >= spv::OpSourceContinued && op <= spv::OpLine && op != spv::OpString) ||
           op == spv::OpNoLine || op == spv::OpModuleProcessed;
  });
}

Edits dropHints(const Survey& survey) {
  Edits found = dropEach(survey, isOptionalDecoration);
  for (const std::vector<Place>* places : {&survey.code, &survey.globals}) {
    for (const Place& place : *places) {
      const Statement& statement = survey.at(place);
      const auto essentials = essentialsOf(statement);
      if (!essentials) continue;
      const auto [count, endsInMask] = *essentials;
      if (statement.operands.size() == count && (!endsInMask || statement[count - 1] == 0))
        continue;
      found.emplace_back([=](EditableModule& module) {
        place.in(module).operands.resize(count);
        if (endsInMask) place.in(module).operands.back().word = 0;
      });
    }
  }
  for (std::size_t index = 0; index < survey.module.functions.size(); ++index) {
    if (survey.module.functions[index].header[0] == 0) continue;
    found.emplace_back(
        [=](EditableModule& module) { module.functions[index].header.operands[0].word = 0; });
  }
  return found;
}

Edits dropUnused(const Survey& survey) {
  Edits found;
  for (std::size_t index = 0; index < survey.module.functions.size(); ++index) {
    if (!survey.module.functions[index].header.isKept) continue;
    found.emplace_back(
        [=](EditableModule& module) { module.functions[index].header.isKept = false; });
  }
  for (const std::vector<Place>* places : {&survey.code, &survey.globals}) {
    for (const Place& place : *places) {
      if (survey.at(place).isKept)
        found.emplace_back([=](EditableModule& module) { place.in(module).isKept = false; });
    }
  }
  return found;
}

Edits dropEffects(const Survey& survey) {
  const bool hasBarriers = anyStatement(
      survey, [](const Statement& statement) { return statement.op == spv::OpControlBarrier; });
  Edits found;
  for (const Place& place : survey.code) {
    const Statement& statement = survey.at(place);
    if (!statement.hasEffect() || isTerminator(statement.op) || isMerge(statement.op) ||
        survey.isPinned(statement) || (hasBarriers && statement.op == spv::OpMemoryBarrier))
      continue;
    found.emplace_back([=](EditableModule& module) {
      const Statement gone = std::exchange(place.in(module), {});
      if (gone.id != 0) module.replace(gone.id, module.constant(gone.type, 0));
    });
  }
  return found;
}

// The linked validator is never shown the mode for reconvergence, so it cannot ask for its
// extension.
Edits dropRequirements(const Survey& survey) {
  const auto isReconvergence = [](const Statement& statement) {
    return statement.op == spv::OpExecutionMode && statement[1] == kMaximallyReconverges;
  };
  const bool reconverges = anyStatement(survey, isReconvergence);
  return dropEach(survey, [&](const Statement& statement) {
    return (statement.op == spv::OpCapability && statement[0] != spv::CapabilityShader) ||
           (statement.op == spv::OpExtension && !reconverges) || isReconvergence(statement);
  });
}

}  // namespace cfgsmith::edits
