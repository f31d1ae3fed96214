#include "harness/filing/user_runs.hpp"

#include <bit>
#include <spirv/unified1/spirv.hpp>

#include "harness/oracle/output_verdict.hpp"
#include "spirv/opcodes.hpp"
#include "support/random.hpp"

namespace cfgsmith {
namespace {

using Doubt = UserRun::Doubt;

constexpr std::uint32_t kFillings = 24;
// The interpreter allows 30 branches for each of these. llvmpipe cuts a shader off after 65,535
// turns of its loops, so there a longer run could only seem to be miscompiled.
constexpr std::array<std::uint32_t, 2> kPathAllowances{64, 2048};

UserRun onlyCompiled(Test test, Doubt doubt, std::string why) {
  test.expected.resize(test.traceWords());
  test.invocations = 0;
  return {std::move(test), doubt, std::move(why)};
}

bool outlasts(const Interpretation& result) {
  const auto* misbehaviour = std::get_if<Misbehaviour>(&result);
  return misbehaviour != nullptr && std::string_view(misbehaviour->how) == "it never ends";
}

UserRun interpreted(Test test, const std::string& place, bool isPatient = true) {
  if (test.invocations == 0) return {std::move(test)};
  Interpretation result;
  for (const std::uint32_t allowance : kPathAllowances) {
    test.longestPath = std::max<std::uint32_t>(allowance, test.input.size() / test.invocations);
    result = resultOf(test);
    if (!outlasts(result) || !isPatient) break;
  }
  const auto doubted = [&](Doubt doubt, std::string_view why) {
    return onlyCompiled(test, doubt, fmt::format("{}: {}", place, why));
  };
  if (outlasts(result))
    return doubted(Doubt::Unknown, "the shader does not end within the interpreter's limit");
  if (const auto* lack = std::get_if<Unsupported>(&result)) {
    return doubted(Doubt::Unknown,
                   fmt::format("the interpreter cannot run this {}", opcodeName(lack->op)));
  }
  if (std::holds_alternative<Words>(result)) result = auditOf(test).result;
  if (const auto* misbehaviour = std::get_if<Misbehaviour>(&result)) {
    if (misbehaviour->isOnlyRounding) return doubted(Doubt::Unknown, misbehaviour->how);
    return doubted(Doubt::Faulty,
                   fmt::format("the shader's behaviour is undefined: {}", misbehaviour->how));
  }
  test.expected = std::get<Words>(std::move(result));
  return {std::move(test)};
}

UserRun runOfScript(const UserTest& user) {
  const std::string& script = user.run->source;
  UserRun run = interpreted(user.test, fmt::format("{}:{}", script, user.run->line));
  if (run.doubt != Doubt::None) return run;
  if (const auto breach = user.breachBy(run.test.expected)) {
    run.doubt = Doubt::Faulty;
    run.why = fmt::format("{}:{}: by cfgsmith's interpreter this EXPECT is wrong: {}", script,
                          breach->first, breach->second);
  }
  return run;
}

// Zeros, then ones, and then small numbers, which take most branches and keep loops short.
Test withFilling(const UserTest& user, std::uint32_t filling, std::size_t elements) {
  Random random(filling);
  const std::uint32_t bound = filling % 3 == 0 ? 8 : 3;
  Test test = user.test;
  std::vector<OwnBuffer> buffers = test.ownBuffers;
  for (OwnBuffer& buffer : buffers) {
    const DeclaredBuffer& declared = user.interface.buffers.at({buffer.set, buffer.binding});
    const std::size_t more = std::min<std::size_t>((elements - 1) * declared.wordsPerElement,
                                                   kMostUserWords / buffers.size());
    buffer.start.resize(buffer.start.size() + more);
    for (std::uint32_t& word : buffer.start) {
      word = filling < 2 ? filling : random.below(bound);
      if (!declared.hasIntegers) word = std::bit_cast<std::uint32_t>(static_cast<float>(word));
    }
  }
  giveBuffers(test, std::move(buffers));
  return test;
}

}  // namespace

std::vector<UserRun> runsOf(const UserTest& user) {
  if (user.run) return {runOfScript(user)};
  if (user.test.invocations == 0) {
    return {{user.test, Doubt::Unknown,
             user.refusal.empty() ? user.place + ": it takes a script to run this shader"
                                  : user.refusal}};
  }
  std::vector<UserRun> runs;
  std::optional<UserRun> doubted;
  const std::size_t least = std::max(user.test.invocations, 8U);
  // An array without a length grows until the shader stays inside it.
  for (std::size_t elements = least; runs.empty() && elements <= 256 * least; elements *= 16) {
    for (std::uint32_t filling = 0; filling < (user.test.ownBuffers.empty() ? 1 : kFillings);
         ++filling) {
      // Where the plainest data never ends, most does not, and each long wait is dear.
      UserRun run = interpreted(withFilling(user, filling, elements), user.place,
                                filling < 2 || !runs.empty());
      if (run.doubt == Doubt::None) {
        runs.push_back(std::move(run));
      } else if (!doubted) {
        doubted = std::move(run);
      }
    }
  }
  if (!runs.empty()) return runs;
  // The data may be at fault, and that is not the user's.
  doubted->doubt = Doubt::Unknown;
  return {*doubted};
}

}  // namespace cfgsmith
