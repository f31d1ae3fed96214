// Works out what a user's test must give, and whether a wrong result could be the target's fault.
#pragma once

#include "corpus/fault.hpp"
#include "corpus/user_test.hpp"

namespace cfgsmith {

struct UserRun {
  enum class Doubt : std::uint8_t {
    None,
    Unknown,  // cfgsmith cannot tell its result.
    Faulty,   // It is undefined, or its script expects something else.
  };

  Test test;  // It is only compiled, unless the interpreter has run it and found it defined.
  Doubt doubt = Doubt::None;
  std::string why;  // The place and the cause.
};

// A script has its own run. A bare module has some with different data, the plainest first.
std::vector<UserRun> runsOf(const UserTest& user);

}  // namespace cfgsmith
