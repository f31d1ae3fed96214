#include "corpus/user_test.hpp"

#include <spirv/unified1/spirv.hpp>

#include "emit/module_features.hpp"
#include "emit/test.hpp"
#include "spirv/graphs.hpp"
#include "spirv/id_names.hpp"

namespace cfgsmith {
namespace {

constexpr std::uint32_t kMostUserInvocations = 1 << 16;
constexpr std::uint32_t kHighestSpecId = 1 << 16;

// The runner and the scripts that cfgsmith writes ask for that name.
Words withEntryPointMain(const Words& module) {
  constexpr std::array<std::uint32_t, 2> kMain{0x6e69616d, 0};
  Words result(module.begin(), module.begin() + kHeaderWords);
  for (const auto& [op, operands] : instructionsOf(module)) {
    Words kept(operands.begin(), operands.end());
    if (op == spv::OpEntryPoint) {
      const auto nameWords = std::ssize(stringAt(operands.subspan(2))) / 4 + 1;
      kept.insert(kept.erase(kept.begin() + 2, kept.begin() + 2 + nameWords), kMain.begin(),
                  kMain.end());
    }
    result.push_back(static_cast<std::uint32_t>(kept.size() + 1) << spv::WordCountShift | op);
    result.insert(result.end(), kept.begin(), kept.end());
  }
  return result;
}

// Once every call is inlined.
std::uint32_t nestingThroughCalls(const std::vector<FunctionGraph>& functions) {
  Words own;
  for (const FunctionGraph& function : functions) own.push_back(worstNesting(function.graph));
  Words total = own;
  bool grew = true;
  // A function that no entry point reaches may be recursive.
  for (std::size_t round = 0; grew && round < functions.size(); ++round) {
    grew = false;
    for (std::size_t caller = 0; caller < functions.size(); ++caller) {
      for (const auto& [block, callee] : functions[caller].calls) {
        grew |= own[caller] + total[callee] > total[caller];
        total[caller] = std::max(total[caller], own[caller] + total[callee]);
      }
    }
  }
  return std::ranges::max(total);
}

OwnBuffer zerosFor(BindingPoint point, const DeclaredBuffer& declared) {
  return {point.first, point.second, declared.isUniform,
          Words(std::max<std::uint64_t>(declared.fixedWords + declared.wordsPerElement, 1))};
}

UserTest bareTestOf(const UserModule& module) {
  if (const auto error = invalidity(module.words))
    throw InputError("{}: the module is not valid: {:.400}", module.place, *error);
  UserTest user{{module.words, featuresOf(module.words)}, interfaceOf(module.words), module.place};
  Test& test = user.test;
  test.isFreeForm = true;
  test.nesting = nestingThroughCalls(graphsOf(module.words));
  test.alwaysEnds = !std::ranges::contains(instructionsOf(module.words),
                                           std::uint32_t{spv::OpLoopMerge}, &Instruction::op);
  test.needsOtherPipeline = !user.interface.obstacle.empty();
  std::vector<OwnBuffer> buffers;
  if (test.needsOtherPipeline) {
    user.refusal = fmt::format("{}: {}", module.place, user.interface.obstacle);
  } else {
    test.module = withEntryPointMain(module.words);
    test.workgroupSize = std::max(user.interface.workgroupSize[0], 1U);
    // Without a script, nothing says where a vertex is to go.
    if (test.stage() != ShaderStage::Vertex && test.workgroupSize <= kMostUserInvocations)
      test.invocations = test.workgroupSize;
    for (const auto& [point, declared] : user.interface.buffers)
      buffers.push_back(zerosFor(point, declared));
  }
  giveBuffers(test, std::move(buffers));
  return user;
}

// Has the script's run take the place of a bare test's own.
class RunTranslator {
 public:
  RunTranslator(UserTest bare, AmberRun run)
      : user_(std::move(bare)), test_(user_.test), run_(user_.run.emplace(std::move(run))) {}

  UserTest translate() && {
    if (run_.stage != test_.stage()) giveUp("this does not suit the shader's stage");
    specialise();
    const std::uint64_t invocations = std::uint64_t{run_.count} * test_.workgroupSize;
    if (invocations > kMostUserInvocations)
      giveUp(fmt::format("it has more than {} invocations", kMostUserInvocations));
    test_.invocations = static_cast<std::uint32_t>(invocations);
    isInTwoBufferForm() ? takeTwoBuffers() : takeOwnBuffers();
    if (test_.features.has(Feature::Images)) {
      const auto image = run_.bindings.find(kImagePoint);
      requireBlank(image == run_.bindings.end() ? "" : image->second.buffer, kImageRows);
    }
    if (test_.features.has(Feature::StageOutputs)) requireBlank(run_.colour, 1);
    if (test_.stageOutputs() > 0) user_.offsets[run_.colour] = test_.traceWords();
    for (const AmberCheck& check : run_.checks) {
      if (run_.buffers.at(check.buffer).width > 0 && !user_.offsets.contains(check.buffer))
        throw Untranslatable{check.line, "cfgsmith does not read this image back"};
    }
    return std::move(user_);
  }

 private:
  [[noreturn]] void giveUp(std::string cause) const {
    throw Untranslatable{run_.line, std::move(cause)};
  }

  // The runner gives a word for every id up to the last.
  void specialise() {
    if (run_.specialization.empty()) return;
    const std::uint32_t last = run_.specialization.rbegin()->first;
    if (last > kHighestSpecId) giveUp(fmt::format("the constant id {} is too high", last));
    test_.specialization.resize(last + 1);
    for (const auto& [id, value] : user_.interface.specDefaults) {
      if (id > last) break;
      if (!value) giveUp(fmt::format("the specialisation constant {} is not of 32 bits", id));
      test_.specialization[id] = *value;
    }
    for (const auto& [id, value] : run_.specialization) test_.specialization[id] = value;
    user_.interface = interfaceOf(test_.module, test_.specialization);
    if (!user_.interface.obstacle.empty()) giveUp(user_.interface.obstacle);
    test_.workgroupSize = std::max(user_.interface.workgroupSize[0], 1U);
  }

  // What the script binds to a buffer of the module's, if anything.
  [[nodiscard]] const std::string* boundAt(BindingPoint point) const {
    const auto found = run_.bindings.find(point);
    if (found == run_.bindings.end()) return nullptr;
    const auto& [line, buffer, kind] = found->second;
    const char* const declared =
        user_.interface.buffers.at(point).isUniform ? "uniform" : "storage";
    if (kind != declared)
      throw Untranslatable{line, fmt::format("the shader has a {} buffer here", declared)};
    return &buffer;
  }

  // As in generated tests: an input that is not checked, and an output of one value that is.
  [[nodiscard]] bool isInTwoBufferForm() const {
    const auto isOfWords = [&](BindingPoint point) {
      const auto declared = user_.interface.buffers.find(point);
      return declared != user_.interface.buffers.end() && !declared->second.isUniform &&
             !declared->second.hasFloats && boundAt(point) != nullptr;
    };
    const auto isChecked = [&](BindingPoint point) {
      return std::ranges::any_of(run_.checks, [&](const AmberCheck& check) {
        return check.buffer == *boundAt(point) || check.other == *boundAt(point);
      });
    };
    if (user_.interface.buffers.size() != 2 || !isOfWords(kInputPoint) || !isOfWords(kTracePoint))
      return false;
    const Words& trace = run_.buffers.at(*boundAt(kTracePoint)).words;
    return std::ranges::count(trace, trace[0]) == std::ssize(trace) && isChecked(kTracePoint) &&
           !isChecked(kInputPoint);
  }

  void takeTwoBuffers() {
    test_.ownBuffers.clear();
    test_.input = run_.buffers.at(*boundAt(kInputPoint)).words;
    test_.expected = run_.buffers.at(*boundAt(kTracePoint)).words;
    test_.filler = test_.expected[0];
    test_.expected.resize(test_.expected.size() + test_.stageOutputs());
    user_.offsets[*boundAt(kTracePoint)] = 0;
  }

  // A shader may declare a buffer that it never uses, and that the script leaves out.
  void takeOwnBuffers() {
    std::vector<OwnBuffer> buffers;
    std::size_t offset = 0;
    for (const auto& [point, declared] : user_.interface.buffers) {
      OwnBuffer& buffer = buffers.emplace_back(zerosFor(point, declared));
      if (const std::string* const name = boundAt(point)) {
        buffer.start = run_.buffers.at(*name).words;
        user_.offsets[*name] = offset;
      }
      offset += buffer.start.size();
    }
    giveBuffers(test_, std::move(buffers));
  }

  void requireBlank(const std::string& name, std::size_t rows) const {
    const std::uint32_t columns = std::max(test_.invocations, 1U);
    const auto image = run_.buffers.find(name);
    if (image == run_.buffers.end() || image->second.width != columns ||
        image->second.words != Words(columns * rows))
      giveUp(fmt::format("cfgsmith can give it only an image of {} by {} zeros", columns, rows));
  }

  UserTest user_;
  Test& test_;
  const AmberRun& run_;
};

}  // namespace

void giveBuffers(Test& test, std::vector<OwnBuffer> buffers) {
  test.ownBuffers = std::move(buffers);
  // A test without buffers of its own has the usual two, which may not be empty.
  test.expected = test.input = Words(test.ownBuffers.empty() ? 1 : 0);
  for (const OwnBuffer& buffer : test.ownBuffers)
    test.expected.insert(test.expected.end(), buffer.start.begin(), buffer.start.end());
  test.expected.resize(test.expected.size() + test.stageOutputs());
}

std::vector<UserTest> testsOf(const UserInput& input) {
  std::vector<UserTest> tests;
  for (const UserModule& module : input.modules) {
    UserTest& test = tests.emplace_back(bareTestOf(module));
    if (!input.script) continue;
    const auto [line, flags] = optimisationOf(*input.script, module.name);
    test.flags = flags;
    test.placeOfFlags = fmt::format("{}:{}", input.script->source, line);
  }
  if (!input.script) return tests;
  try {
    AmberRun run = runOf(*input.script);
    const auto index = std::ranges::find(input.modules, run.shader, &UserModule::name);
    const UserTest& bare = tests[static_cast<std::size_t>(index - input.modules.begin())];
    return {bare.refusal.empty() ? RunTranslator(bare, std::move(run)).translate() : bare};
  } catch (const Untranslatable& obstacle) {
    for (UserTest& test : tests)
      test.refusal = fmt::format("{}:{}: {}", input.script->source, obstacle.line, obstacle.cause);
    return tests;
  }
}

std::optional<std::pair<std::size_t, std::string>> UserTest::breachBy(const Words& result) const {
  if (!run) return std::nullopt;
  AmberDataByName after = run->buffers;
  for (const auto& [name, offset] : offsets) {
    Words& words = after[name].words;
    std::ranges::copy(std::span(result).subspan(offset, words.size()), words.begin());
  }
  for (const AmberCheck& check : run->checks) {
    if (auto how = check.breachIn(after)) return std::pair(check.line, std::move(*how));
  }
  return std::nullopt;
}

}  // namespace cfgsmith
