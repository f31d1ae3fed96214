// Written out in words, as a runner has no assembler.
#include "runner/fixed_shaders.hpp"

#include <bit>
#include <spirv/unified1/spirv.hpp>

namespace cfgsmith {
namespace {

constexpr std::uint32_t kMainAsWord = 'm' | 'a' << 8 | 'i' << 16 | 'n' << 24;

struct ShaderWords {
  explicit ShaderWords(std::uint32_t bound)
      : words{spv::MagicNumber, versionWord({0}), 0, bound, 0} {
    (*this)(spv::OpCapability, spv::CapabilityShader);
    (*this)(spv::OpMemoryModel, spv::AddressingModelLogical, spv::MemoryModelGLSL450);
  }
  void operator()(spv::Op op, auto... operands) {
    words.push_back(static_cast<std::uint32_t>(1 + sizeof...(operands)) << spv::WordCountShift |
                    op);
    (words.push_back(static_cast<std::uint32_t>(operands)), ...);
  }

  Words words;
};

}  // namespace

Words coveringVertexShader() {
  using namespace spv;
  // clang-format off
  enum Id : std::uint8_t {
    Main = 1, Index, Position, Void, Signature, Bool, Int, Float, Vec4, Input, Output, First, Second,
    Low, High, Zero, One, Entry, Corner, Right, Below, X, Y, Point, Bound
  };
  // clang-format on
  ShaderWords add(Bound);
  const auto addFloat = [&](Id id, float value) {
    add(OpConstant, Float, id, std::bit_cast<std::uint32_t>(value));
  };
  add(OpEntryPoint, ExecutionModelVertex, Main, kMainAsWord, 0, Index, Position);
  add(OpDecorate, Index, DecorationBuiltIn, BuiltInVertexIndex);
  add(OpDecorate, Position, DecorationBuiltIn, BuiltInPosition);
  add(OpTypeVoid, Void);
  add(OpTypeFunction, Signature, Void);
  add(OpTypeBool, Bool);
  add(OpTypeInt, Int, 32, 1);
  add(OpTypeFloat, Float, 32);
  add(OpTypeVector, Vec4, Float, 4);
  add(OpTypePointer, Input, StorageClassInput, Int);
  add(OpTypePointer, Output, StorageClassOutput, Vec4);
  add(OpVariable, Input, Index, StorageClassInput);
  add(OpVariable, Output, Position, StorageClassOutput);
  add(OpConstant, Int, First, 1);
  add(OpConstant, Int, Second, 2);
  addFloat(Low, -1);
  addFloat(High, 4);
  addFloat(Zero, 0);
  addFloat(One, 1);
  add(OpFunction, Void, Main, FunctionControlMaskNone, Signature);
  add(OpLabel, Entry);
  add(OpLoad, Int, Corner, Index);
  add(OpIEqual, Bool, Right, Corner, First);
  add(OpIEqual, Bool, Below, Corner, Second);
  add(OpSelect, Float, X, Right, High, Low);
  add(OpSelect, Float, Y, Below, High, Low);
  add(OpCompositeConstruct, Vec4, Point, X, Y, Zero, One);
  add(OpStore, Position, Point);
  add(OpReturn);
  add(OpFunctionEnd);
  return add.words;
}

Words forwardingFragmentShader() {
  using namespace spv;
  // clang-format off
  enum Id : std::uint8_t {
    Main = 1, Passed, Colour, Void, Signature, Uint, Input, Output, Entry, Word, Bound
  };
  // clang-format on
  ShaderWords add(Bound);
  add(OpEntryPoint, ExecutionModelFragment, Main, kMainAsWord, 0, Passed, Colour);
  add(OpExecutionMode, Main, ExecutionModeOriginUpperLeft);
  add(OpDecorate, Passed, DecorationFlat);
  add(OpDecorate, Passed, DecorationLocation, 0);
  add(OpDecorate, Colour, DecorationLocation, 0);
  add(OpTypeVoid, Void);
  add(OpTypeFunction, Signature, Void);
  add(OpTypeInt, Uint, 32, 0);
  add(OpTypePointer, Input, StorageClassInput, Uint);
  add(OpTypePointer, Output, StorageClassOutput, Uint);
  add(OpVariable, Input, Passed, StorageClassInput);
  add(OpVariable, Output, Colour, StorageClassOutput);
  add(OpFunction, Void, Main, FunctionControlMaskNone, Signature);
  add(OpLabel, Entry);
  add(OpLoad, Uint, Word, Passed);
  add(OpStore, Colour, Word);
  add(OpReturn);
  add(OpFunctionEnd);
  return add.words;
}

}  // namespace cfgsmith
