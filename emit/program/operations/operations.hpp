// What the files of this folder offer each other, and `compose`.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include "emit/function_writer.hpp"
#include "emit/program/composer.hpp"
#include "emit/program/evaluator.hpp"

namespace cfgsmith::operations {

using Role = OperationKind::Role;

inline Datum doesNothing(const Operation&, Evaluator&) { return {}; }

// constants.cpp. A composite has the bits in every lane.
ValueId constant(Composer& composer, ValueType type, std::uint64_t bits);
inline ValueId number(Composer& composer, std::uint32_t value) {
  return constant(composer, kUint, value);
}
// As a float if the type holds floats.
ValueId numeral(Composer& composer, ValueType type, std::int64_t value);
// Whether `constant` made it.
bool isLiteral(const Operation& operation);
ValueId undefined(Composer& composer, ValueType type);
// A 32-bit integer. Its default differs from its value, so that ignoring the specialisation shows.
ValueId specConstant(Composer& composer, std::uint32_t value, std::uint32_t byDefault);
// The same as the result of an OpSpecConstantOp.
ValueId specExpression(Composer& composer, ValueType type, std::uint32_t value);

// arithmetic.cpp. An opcode is a core one, or `glsl(...)`.
constexpr std::uint32_t glsl(GLSLstd450 instruction) { return 0x10000U + instruction; }
ValueId compute(Composer& composer, std::uint32_t opcode, ValueType type, Arguments inputs);
// What that gives for two scalars.
std::uint64_t folded(std::uint32_t opcode, Scalar operands, std::uint64_t left,
                     std::uint64_t right);
// As an OpSpecConstantOp, of constants.
ValueId computeOnce(Composer& composer, spv::Op op, ValueType type, Arguments inputs);
enum class Order : std::uint8_t { Less, LessOrEqual, Greater, GreaterOrEqual, Equal, Unequal };
spv::Op comparisonFor(Order order, Scalar operands);
ValueId compare(Composer& composer, Order order, Arguments inputs);
inline ValueId masked(Composer& composer, ValueId word, std::uint32_t mask) {
  return compute(composer, spv::OpBitwiseAnd, kUint, {word, number(composer, mask)});
}
// From any scalar to any other. A conversion to uint keeps nearly all that tells values apart.
ValueId converted(Composer& composer, ValueId value, ValueType type);

// signs.cpp. As `compute`, but `mixed-signs` may give the operands and the result other types.
ValueId computeWithAnySigns(Composer& composer, std::uint32_t opcode, ValueType type,
                            Arguments inputs);

// rare_operations.cpp. One of them on two 32-bit integers.
ValueId drawRareCombination(Composer& composer, Random& random, Arguments inputs);
// What one of them gives for one lane.
std::uint64_t rareLane(std::uint32_t opcode, std::uint64_t a, std::uint64_t b, std::uint64_t c);

// expressions.cpp. Every float is a multiple of 1/4 of at most this size, so all are exact.
inline constexpr std::int64_t kLargestFloat = 4096;
ValueId drawLiteral(Composer& composer, ValueType type);
// A scalar from a variable, a dominator or the input.
ValueId drawOperand(Composer& composer, ValueType type);
// Some arithmetic on two scalars or vectors.
ValueId drawCombination(Composer& composer, Arguments inputs);
ValueId drawExpression(Composer& composer, ValueType type);
ValueId drawCondition(Composer& composer);
// A uint below the bound, whatever a compiler makes of the data.
ValueId drawIndex(Composer& composer, std::uint32_t bound);
ValueId below(Composer& composer, ValueId word, std::uint32_t bound);

// affine.cpp. Both follow the counters of the regular loops around the block.
// An integer below the bound, with no mask to hide it from a compiler.
ValueId drawAffineIndex(Composer& composer, std::uint32_t bound);
ValueId drawAffineCondition(Composer& composer);

// variables.cpp
VariableId addVariable(Composer& composer, TestVariable variable, ValueId initialiser = kNoValue);
ValueId read(Composer& composer, VariableId variable);
void write(Composer& composer, VariableId variable, ValueId value);
// By OpCopyMemory, if both are in memory.
void copy(Composer& composer, VariableId target, VariableId source);
// The write that gives it its first value.
void start(Composer& composer, VariableId variable, ValueId value);

// pool.cpp
void drawVariables(Composer& composer);
// In memory or in phis, as the function keeps its data.
Home drawHome(Composer& composer);
void storeResults(Composer& composer);
// The variables that stand for the out-parameter in a call, and for a value that may be undefined.
std::optional<VariableId> variableNamed(const Composer& composer, std::string_view name);
inline constexpr std::string_view kPassed = "passed";
inline constexpr std::string_view kMaybe = "maybe";
inline constexpr std::string_view kIsSet = "is_set";

// assignments.cpp
void drawAssignment(Composer& composer, const PoolVariable& target);
void drawCopy(Composer& composer);
void drawObservation(Composer& composer);
void drawGuardedAccess(Composer& composer);
// Makes a word matter: it goes into a variable, or else into the trace.
void keep(Composer& composer, ValueId word);

// tracing.cpp. A callee takes a position, x, the row's last position and perhaps a pointer.
ValueId parameter(Composer& composer, std::uint32_t index);

// composites.cpp
ValueId extract(Composer& composer, ValueId composite, std::uint32_t lane);
ValueId construct(Composer& composer, ValueType vector, Arguments lanes);
ValueId drawLaneOf(Composer& composer, VariableId composite);
void drawCompositeAssignment(Composer& composer, VariableId composite);
// In a regular loop, some like `a[i + 1] = b[2 * i] + x`.
void drawElementUpdates(Composer& composer);
// One uint from all of a value's lanes.
ValueId digest(Composer& composer, ValueId value);

// memory.cpp
ValueId cellPointer(Composer& composer, std::uint32_t cell, ValueId index = kNoValue);
ValueId load(Composer& composer, ValueId pointer);
void store(Composer& composer, ValueId pointer, ValueId word);
// To one of a few cells that statements share.
ValueId drawPointer(Composer& composer);
void drawBufferAccess(Composer& composer);
void drawAtomic(Composer& composer);

// images.cpp
void drawImageAccess(Composer& composer);
ValueId imageDigest(Composer& composer);

// stages.cpp
ValueId invocationIndex(Composer& composer);
// The invocation's word of random data.
ValueId inputWord(Composer& composer);
ValueId reloadedInputWord(Composer& composer);
void enterStage(Composer& composer);
void drawDemotion(Composer& composer);
void drawHelperTest(Composer& composer);
void drawDerivative(Composer& composer);

// cooperation.cpp
// A word from the next invocation of the workgroup, passed between barriers.
ValueId exchange(Composer& composer);
void drawBallot(Composer& composer);
void drawSubgroupOperation(Composer& composer);

// debugging.cpp
void describeFunction(Composer& composer);
// Perhaps a line or a scope. `place` tells apart the places in one block.
void markSource(Composer& composer, std::uint32_t place);
void describeValue(Composer& composer, VariableId variable, ValueId value);

}  // namespace cfgsmith::operations
