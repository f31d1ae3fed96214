// Edits of functions and of types, which change all that uses them.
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

// Variables must come first in a function.
void inlineCall(EditableModule& module, const Place& site, Id result, std::size_t callee) {
  EditableFunction& function = module.functions[callee];
  std::vector<Statement>& code = site.blockIn(module).code;
  const auto place = std::ranges::find(code, result, &Statement::id);
  std::vector<Statement>& body = function.blocks[0].code;
  // Another edit has moved the call.
  if (place == code.end()) return;
  const Statement call = std::exchange(*place, {});
  for (std::size_t index = 0; index < function.parameters.size(); ++index)
    module.replace(function.parameters[index].id, call[index + 1]);
  if (body.back().op == spv::OpReturnValue) module.replace(call.id, body.back()[0]);
  const auto variables = std::ranges::find_if_not(
      body, [](const Statement& statement) { return statement.op == spv::OpVariable; });
  code.insert(place, variables, body.end() - 1);
  std::vector<Statement>& entry = module.functions[site.function].blocks[0].code;
  entry.insert(entry.begin(), body.begin(), variables);
  body.erase(body.begin(), body.end() - 1);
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

Edits inlineCalls(const Survey& survey) {
  const std::vector<EditableFunction>& functions = survey.module.functions;
  Edits found;
  for (const Place& site : survey.code) {
    const Statement& call = survey.at(site);
    if (call.op != spv::OpFunctionCall || survey.usesOf(call[0]) != 1) continue;
    const auto callee = std::ranges::find(
        functions, call[0], [](const EditableFunction& function) { return function.header.id; });
    if (callee == functions.end() || callee->blocks.size() != 1 ||
        callee->parameters.size() + 1 != call.operands.size())
      continue;
    found.emplace_back(
        [site, result = call.id, index = static_cast<std::size_t>(callee - functions.begin())](
            EditableModule& module) { inlineCall(module, site, result, index); });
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
