// Edits that change a type, and all that has it.
#include "harness/reduce/edits/edits.hpp"

namespace cfgsmith::edits {
namespace {

void retype(EditableModule& module, EditableFunction& function) {
  Statement type{.op = spv::OpTypeFunction, .operands = {{function.header.type}}};
  for (const Statement& parameter : function.parameters) {
    if (parameter.op == spv::OpFunctionParameter) type.operands.push_back({parameter.type});
  }
  function.header.operands[1].word = module.declare(std::move(type));
}

void forEachCall(EditableModule& module, const EditableFunction& callee,
                 const std::function<void(Statement&)>& visit) {
  module.forEach([&](Statement& statement) {
    if (statement.op == spv::OpFunctionCall && statement[0] == callee.header.id) visit(statement);
  });
}

void dropParameter(EditableModule& module, EditableFunction& function, Id parameter) {
  std::erase_if(function.parameters,
                [](const Statement& other) { return other.op != spv::OpFunctionParameter; });
  const auto place = std::ranges::find(function.parameters, parameter, &Statement::id);
  forEachCall(module, function, [&](Statement& call) {
    call.operands.erase(call.operands.begin() + 1 + (place - function.parameters.begin()));
  });
  function.parameters.erase(place);
  retype(module, function);
}

void dropReturnValue(EditableModule& module, EditableFunction& function) {
  const Id zero = module.constant(function.header.type, 0);
  function.header.type = module.declare({spv::OpTypeVoid});
  forEachCall(module, function, [&](Statement& call) {
    call.type = function.header.type;
    module.replace(call.id, zero);
  });
  for (EditableBlock& block : function.blocks) {
    if (block.code.back().op == spv::OpReturnValue) block.code.back() = {spv::OpReturn};
  }
  retype(module, function);
}

// Each access goes to the array's first element, which becomes the member itself.
void dropArray(EditableModule& module, const Place& block, Id element,
               const std::vector<Place>& accesses) {
  block.in(module).operands.back().word = element;
  for (const Place& access : accesses) {
    auto& operands = access.in(module).operands;
    if (operands.size() > 2) operands.erase(operands.begin() + 2);
  }
}

}  // namespace

Edits dropParameters(const Survey& survey) {
  Edits found;
  for (std::size_t index = 0; index < survey.module.functions.size(); ++index) {
    for (const Statement& parameter : survey.module.functions[index].parameters) {
      if (parameter.op != spv::OpFunctionParameter || survey.usesOf(parameter.id) > 0) continue;
      found.emplace_back([index, id = parameter.id](EditableModule& module) {
        dropParameter(module, module.functions[index], id);
      });
    }
  }
  return found;
}

Edits dropReturnValues(const Survey& survey) {
  Edits found;
  for (std::size_t index = 0; index < survey.module.functions.size(); ++index) {
    if (survey.opOf(survey.module.functions[index].header.type) == spv::OpTypeVoid) continue;
    found.emplace_back(
        [index](EditableModule& module) { dropReturnValue(module, module.functions[index]); });
  }
  return found;
}

Edits buffersToWords(const Survey& survey) {
  Edits found;
  for (const Place& place : survey.globals) {
    const Statement& block = survey.at(place);
    if (block.op != spv::OpTypeStruct || block.operands.size() != 1) continue;
    const Statement* const array = survey.definitionOf(block[0]);
    if (array == nullptr || (array->op != spv::OpTypeRuntimeArray && array->op != spv::OpTypeArray))
      continue;
    std::vector<Place> accesses;
    for (const Place& access : survey.code) {
      const std::uint32_t op = survey.at(access).op;
      if (op != spv::OpAccessChain && op != spv::OpInBoundsAccessChain) continue;
      const Statement* const pointer = survey.definitionOf(survey.typeOf(survey.at(access)[0]));
      if (pointer != nullptr && pointer->op == spv::OpTypePointer && (*pointer)[1] == block.id)
        accesses.push_back(access);
    }
    found.emplace_back([place, element = (*array)[0], accesses](EditableModule& module) {
      dropArray(module, place, element, accesses);
    });
  }
  return found;
}

}  // namespace cfgsmith::edits
