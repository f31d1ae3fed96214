// The one interface to everything under test. Each target runs inside a worker process.
#pragma once

#include <functional>

#include "emit/test_data.hpp"

namespace cfgsmith {

// What a target is given.
struct Job {
  Test test;  // For a validator, only the module: a skeleton.
  std::vector<std::string> passes;
  bool isPack = false;      // Its time says nothing of one test's. The target is not told.
  std::uint32_t route = 0;  // Which of a translator's routes to take. Every target has the first.
};

enum class TargetRole : std::uint8_t {
  Validator,    // Given skeletons, valid or not.
  Executor,     // Runs tests.
  Compiler,     // Only compiles them, or checks its own result.
  Transformer,  // Returns another module, which must be valid and mean the same.
};

// Within llvmpipe's limit of 80 levels, with room for those that it adds itself.
inline constexpr std::uint32_t kDeepestSafeNesting = 60;

// Beyond this a pack saves no more, as few compilers take only linear time.
inline constexpr std::uint32_t kUsualPackBlocks = 320;

// What a target can take. It is not sent any other test.
struct Capabilities {
  Features lacks;
  SpirvVersion newestSpirv = kNewestSpirv;
  std::uint32_t deepestNesting = ~0U;
  bool takesPasses = false;
  // How much to put in one pack, in blocks without data flow. With 0 it gets single tests.
  std::uint32_t packBlocks = 0;
};

struct Description {
  TargetRole role = TargetRole::Validator;
  std::string version;  // For a driver, the device's name comes first, up to a comma.
  Capabilities capabilities;
  bool hardware = false;  // It is a real device, or may be.
};

// What a target is doing, in case it never finishes.
struct Stage {
  enum class Actor : std::uint8_t { Compiler, Device, Cfgsmith };

  std::string activity;
  Actor actor = Actor::Compiler;
};

struct Outcome {
  enum class Status : std::uint8_t {
    Done,
    OnlyCompiled,
    Skipped,
    Rejected,
    Mismatch,
    BadOutput,
    Crashed,
    Killed,  // Perhaps from outside.
    OutOfMemory,
    TimedOut,
    DeviceLost,
    LinkDropped,  // The runner went away without a word.
    Unavailable,  // It could not be started.
    OurMistake,   // What it was given is at fault.
  };

  Status status = Status::Done;
  std::string message;
  std::string signature;  // What identifies the failure, if the target can tell.
  Stage stage;
  bool vague = false;  // The message says nothing of the cause.
  Words words;         // An executor's trace, or a transformer's module.
};

class Target {
 public:
  virtual ~Target() = default;
  [[nodiscard]] virtual Description describe() const = 0;
  virtual Outcome run(const Job& job) = 0;

  // Called before each stage of a job.
  std::function<void(const Stage&)> announce = [](const Stage&) {};
};

}  // namespace cfgsmith
