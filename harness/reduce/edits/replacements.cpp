// Edits that use one id in place of another, so that what computed the other goes.
#include "harness/reduce/edits/edits.hpp"

namespace cfgsmith::edits {
namespace {

bool isReplaceable(const Survey& survey, const Statement& statement) {
  return statement.type != 0 && survey.usesOf(statement.id) > 0 && !survey.isPinned(statement);
}

Edit replacement(Id from, Id to) {
  return [=](EditableModule& module) { module.replace(from, to); };
}

}  // namespace

Finder valuesToConstants(Which which, bool specialisable) {
  return [=](const Survey& survey) {
    Edits found;
    const auto consider = [&](const Statement& value) {
      if (!isReplaceable(survey, value)) return;
      const std::uint32_t kind = survey.opOf(value.type);
      const bool isWhole = kind == spv::OpTypeBool || kind == spv::OpTypeInt;
      const bool isScalar = isWhole || kind == spv::OpTypeFloat;
      const bool hasNull = isScalar || (kind >= spv::OpTypeVector && kind <= spv::OpTypeMatrix) ||
                           kind == spv::OpTypeArray || kind == spv::OpTypeStruct;
      const auto seen = survey.constants.find(value.id);
      const bool wasSeen = isScalar && seen != survey.constants.end();
      const std::uint64_t bits = which == Which::Observed && wasSeen ? seen->second
                                 : which == Which::One               ? 1
                                                                     : 0;
      const bool applies = which == Which::Observed ? wasSeen
                           : which == Which::Zero   ? hasNull
                                                    : isWhole;
      if (!applies || (specialisable && !isWhole)) return;
      found.emplace_back([=, id = value.id, type = value.type](EditableModule& module) {
        module.replace(id, module.constant(type, bits, specialisable));
      });
    };
    for (const Place& place : survey.code) consider(survey.at(place));
    for (const EditableFunction& function : survey.module.functions)
      std::ranges::for_each(function.parameters, consider);
    for (const Statement& global : survey.module.globals) {
      if (global.op == spv::OpConstantComposite || global.op >= spv::OpSpecConstantTrue ||
          global.op == spv::OpUndef)
        consider(global);
    }
    return found;
  };
}

Finder valuesToOperands(std::size_t nth) {
  return [=](const Survey& survey) {
    Edits found;
    const auto consider = [&](const Statement& value) {
      if (!isReplaceable(survey, value)) return;
      std::size_t seen = 0;
      for (const Operand& operand : value.operands) {
        if (operand.kind == Operand::Kind::Id && survey.typeOf(operand.word) == value.type &&
            survey.opOf(operand.word) != spv::OpFunction && seen++ == nth)
          found.push_back(replacement(value.id, operand.word));
      }
    };
    for (const Place& place : survey.code) consider(survey.at(place));
    std::ranges::for_each(survey.module.globals, consider);
    return found;
  };
}

Finder valuesToEarlierOnes(std::size_t nth, bool fromStart) {
  return [=](const Survey& survey) {
    Edits found;
    for (const EditableFunction& function : survey.module.functions) {
      absl::flat_hash_map<Id, std::vector<Id>> byType;
      for (const Statement& parameter : function.parameters)
        byType[parameter.type].push_back(parameter.id);
      for (const EditableBlock& block : function.blocks) {
        for (const Statement& value : block.code) {
          if (value.type == 0) continue;
          std::vector<Id>& earlier = byType[value.type];
          if (nth < earlier.size() && isReplaceable(survey, value))
            found.push_back(
                replacement(value.id, earlier[fromStart ? nth : earlier.size() - 1 - nth]));
          earlier.push_back(value.id);
        }
      }
    }
    std::ranges::reverse(found);
    return found;
  };
}

Edits usesToZero(const Survey& survey) {
  Edits found;
  for (const Place& place : survey.code) {
    const Statement& user = survey.at(place);
    for (std::size_t index = 0; index < user.operands.size() && !survey.isPinned(user); ++index) {
      const Statement* const value = survey.definitionOf(user[index]);
      if (user.operands[index].kind != Operand::Kind::Id || value == nullptr ||
          value->isConstant() || survey.usesOf(value->id) < 2 ||
          survey.opOf(value->type) != spv::OpTypeInt || value->op == spv::OpFunction)
        continue;
      found.emplace_back([=, type = value->type](EditableModule& module) {
        const Id zero = module.constant(type, 0);
        place.in(module).operands[index].word = zero;
      });
    }
  }
  return found;
}

Finder declarationsToOthers(std::size_t nth) {
  return [=](const Survey& survey) {
    std::map<Id, std::vector<const Statement*>> byType;
    for (const Statement& global : survey.module.globals) {
      if (global.isConstant() || global.op == spv::OpVariable)
        byType[global.type].push_back(&global);
    }
    for (const EditableFunction& function : survey.module.functions)
      byType[function.header[1]].push_back(&function.header);
    Edits found;
    for (const auto& [type, alike] : byType) {
      if (nth >= alike.size() || alike[nth]->op == spv::OpUndef) continue;
      for (const Statement* other : alike) {
        if (other != alike[nth] && isReplaceable(survey, *other))
          found.push_back(replacement(other->id, alike[nth]->id));
      }
    }
    return found;
  };
}

}  // namespace cfgsmith::edits
