#include "emit/function_writer.hpp"

#include <fmt/format.h>
#include <spirv/unified1/GLSL.std.450.h>

#include "emit/program/evaluator.hpp"

namespace cfgsmith {

std::string nameOfFunction(std::uint32_t index) {
  return index == 0 ? "main" : fmt::format("f{}", index);
}

spv::StorageClass storageOf(Home home) {
  return home == Home::Private  ? spv::StorageClassPrivate
         : home == Home::Output ? spv::StorageClassOutput
                                : spv::StorageClassFunction;
}

FunctionWriter::FunctionWriter(ModuleWriter& writer, std::uint32_t function)
    : shared(writer),
      module(writer.module),
      program(*writer.program),
      index(function),
      function_(program.functions[function]),
      phis_(program, function),
      firstLabel_(module.fresh(function_.graph.size())),
      current_(function_.graph.size() * phis_.variables.size()) {}

void FunctionWriter::write(ModuleWriter& shared, std::uint32_t index) {
  FunctionWriter writer(shared, index);
  writer.begin();
  for (const BlockId id : writer.function_.layout) {
    writer.block_ = id;
    writer.writeBlock();
  }
  writer.perform(spv::OpFunctionEnd, {});
  for (const auto& [word, value] : writer.unknownOperands_) writer.module.code()[word] = *value;
}

Id FunctionWriter::operator[](ValueId value) {
  if (shared.ids[value] == 0) writeOperations({&value, 1});
  return shared.ids[value];
}

Id FunctionWriter::onInputs(spv::Op op, const Operation& operation, Operands operands) {
  for (const ValueId input : operation.inputs) {
    if (input != kNoValue) operands.push_back((*this)[input]);
  }
  return module.compute(op, typeOf(operation.type), operands);
}

Id FunctionWriter::perform(spv::Op op, std::initializer_list<std::uint32_t> operands) {
  module.add(SpirvBuilder::Code, op, operands);
  return 0;
}

Id FunctionWriter::minimum(Id left, Id right) {
  return compute(spv::OpExtInst, kUint, {shared.glsl, GLSLstd450UMin, left, right});
}

Id FunctionWriter::loadInput(ValueId place, std::uint32_t offset) {
  offset += shared.part.input;
  Id word = place == kNoValue ? module.number(offset) : (*this)[place];
  if (place != kNoValue && offset != 0)
    word = compute(spv::OpIAdd, kUint, {word, module.number(offset)});
  return compute(spv::OpLoad, kUint, {shared.inputElement(word)});
}

// A callee takes a position, x and the row's last position, and returns the first two. In a hashed
// test the third is the hash, which it returns too.
void FunctionWriter::begin() {
  const Id id = shared.firstFunction + index;
  Operands signature{program.isHashed() ? typeOf(index == 0 ? kUint : kTriple)
                     : index == 0       ? module.type(spv::OpTypeVoid)
                                        : typeOf(kPair)};
  if (index > 0) signature.resize(4, typeOf(kUint));
  if (function_.outParameter)
    signature.push_back(module.pointerTo(spv::StorageClassFunction, typeOf(kUint)));
  module.name(id, program.isHashed() && index == 0 ? "test" : nameOfFunction(index));
  perform(spv::OpFunction, {signature[0], id, index == 0 ? 0 : function_.control,
                            module.constant(spv::OpTypeFunction, 0, signature)});
  for (const Id type : std::span(signature).subspan(1))
    parameters.push_back(module.compute(spv::OpFunctionParameter, type, {}));
}

void FunctionWriter::writeBlock() {
  perform(spv::OpLabel, {firstLabel_ + block_});
  module.name(firstLabel_ + block_, labelOf(index, block_));
  std::span<const ValueId> values = function_.bodies[block_].operations;
  if (block_ == function_.graph.entry) {
    writeOperations(function_.declarations);
    writeOperations(function_.prologue);
  } else {
    const std::size_t leading =
        program.operations[values[0]].kind->role == OperationKind::Role::Annotation ? 1 : 0;
    writeOperations(values.first(leading));
    values = values.subspan(leading);
    writePhis();
  }
  writeOperations(values);
  writeTerminator();
}

void FunctionWriter::writeOperations(std::span<const ValueId> values) {
  for (const ValueId value : values) {
    const Operation& operation = program.operations[value];
    const Id id = shared.ids[value] = operation.kind->write(operation, *this);
    if (operation.decoration) module.decorate(id, *operation.decoration);
  }
}

void FunctionWriter::writePhis() {
  for (std::size_t place = 0; place < phis_.variables.size(); ++place) {
    Id& value = endsWith(block_, place) = endsWith(phis_.source[block_], place);
    if (!phis_.phis[block_][place]) continue;
    const TestVariable& variable = program.variables[phis_.variables[place]];
    Operands operands{typeOf(variable.type), value = module.fresh()};
    // A predecessor may not be written yet.
    for (const BlockId from : phis_.predecessors[block_]) {
      unknownOperands_.emplace_back(module.code().size() + 1 + operands.size(),
                                    &endsWith(from, place));
      operands.insert(operands.end(), {0, firstLabel_ + from});
    }
    module.add(SpirvBuilder::Code, spv::OpPhi, operands);
    if (variable.relaxed) module.decorate(value, spv::DecorationRelaxedPrecision);
  }
}

void FunctionWriter::writeTerminator() {
  const Block& block = function_.graph[block_];
  const BlockPlan& plan = function_.plans[block_];
  const ValueId operand = function_.bodies[block_].operand;
  const Id id = operand == kNoValue ? 0 : (*this)[operand];
  if (block.succ.empty()) {
    constexpr std::array kEndings{spv::OpReturn, spv::OpUnreachable, spv::OpKill,
                                  spv::OpTerminateInvocation};
    id != 0 ? perform(spv::OpReturnValue, {id})
            : perform(kEndings[static_cast<std::size_t>(plan.ending)], {});
    return;
  }
  const bool isWide = program.operations[operand].type == kLong;
  absl::InlinedVector<std::uint64_t, 4> literals;
  for (const std::uint64_t word : plan.decisions)
    literals.push_back(isWide ? word << kWideShift : word);
  addBranch(module, block, firstLabel_, {id, literals, isWide, plan.control, plan.weights});
}

}  // namespace cfgsmith
