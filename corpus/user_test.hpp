// Makes tests of users' modules and scripts, short of working out their results.
#pragma once

#include "corpus/amber_run.hpp"
#include "corpus/user_input.hpp"
#include "emit/test_data.hpp"

namespace cfgsmith {

struct UserTest {
  // `expected` is only what its buffers start with. Without a run, those are zeros.
  Test test;
  ModuleInterface interface;
  std::string place;
  std::optional<AmberRun> run;
  std::map<std::string, std::size_t> offsets;  // Of the run's buffers that are in the result.
  // If no driver may have it: the place and the cause.
  std::string refusal;
  std::vector<std::string> flags;  // Of its SHADER_OPTIMIZATION.
  std::string placeOfFlags;

  // The first of the script's EXPECTs that a result fails, as its line and how.
  [[nodiscard]] std::optional<std::pair<std::size_t, std::string>> breachBy(
      const Words& result) const;
};

// One, or one for each shader of a script that cannot be translated. Throws an InputError if a
// module is invalid or the script is wrong.
std::vector<UserTest> testsOf(const UserInput& input);

// Gives a test these buffers in place of any others, and makes `expected` what they start with.
void giveBuffers(Test& test, std::vector<OwnBuffer> buffers);

}  // namespace cfgsmith
