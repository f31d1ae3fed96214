// The one interface to everything under test. Each target runs inside a worker process.
#pragma once

#include <memory>

#include "corpus/finding.hpp"

namespace cfgsmith {

enum class TargetRole : std::uint8_t {
  Validator,    // Given skeletons, valid or not.
  Executor,     // Runs tests.
  Compiler,     // Only compiles them, or checks its own result.
  Transformer,  // Returns another module, which must be valid and mean the same.
};

// Within llvmpipe's limit of 80 levels, with room for those that it adds itself.
inline constexpr std::uint32_t kDeepestSafeNesting = 60;

struct Description {
  TargetRole role = TargetRole::Validator;
  std::string version;
  bool takesPasses = false;
  bool hardware = false;
  std::uint32_t devices = 1;  // That its driver offers.
};

struct Outcome {
  enum class Status : std::uint8_t {
    Done,
    Skipped,
    Rejected,
    Mismatch,
    BadOutput,
    Crashed,
    TimedOut,
    DeviceLost
  };

  Status status = Status::Done;
  std::string message;
  std::string signature;  // What identifies the failure, if the target can tell.
  std::string stage;      // What it was doing.
  bool vague = false;     // The message says nothing of the cause.
  Words words;            // An executor's trace, or a transformer's module.
};

class Target {
 public:
  virtual ~Target() = default;
  [[nodiscard]] virtual Description describe() const = 0;
  virtual Outcome run(const Job& job) = 0;
};

// `vulkan:ICD.json#1` has the argument `ICD.json` and the device 1.
struct TargetOptions {
  std::string argument;
  std::uint32_t device = 0;
  std::filesystem::path scratch;
};

// Throws an InputError if the target cannot be set up.
std::unique_ptr<Target> makeTarget(const std::string& name, const std::filesystem::path& scratch);

// The name with any path made absolute, so that it means the same from every folder. Throws an
// InputError if the family is unknown or the file is missing.
std::string normalisedTarget(const std::string& name);

inline bool isSharedLibrary(const std::filesystem::path& path) { return path.extension() == ".so"; }

// Says what the worker is about to do, in case it never finishes.
void announceStage(std::string_view stage);

}  // namespace cfgsmith
