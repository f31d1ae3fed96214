// Declares subcommands and options. Only options.cpp includes the parsing library, which is slow
// to compile.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/predicate.hpp"
#include "support/deadline.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace cfgsmith::cli {

enum class Exit : std::uint8_t {
  Success,
  Negative,
  BadInput,
  OutOfTime,
  NotTested,
  CannotTell = 125
};

inline constexpr std::uint64_t kAnyNumber = ~std::uint64_t{0};
inline constexpr std::uint64_t kMostJobs = 1024;

class Options {
 public:
  explicit Options(CLI::App& app) : app_(app) {}

  // A name without dashes is a positional argument. Targets must outlive parsing.
  Options& flag(const std::string& name, bool& target, const std::string& help);
  Options& text(const std::string& name, std::string& target, const std::string& help);
  Options& text(const std::string& name, std::optional<std::string>& target,
                const std::string& help);
  Options& texts(const std::string& name, std::vector<std::string>& target,
                 const std::string& help);
  Options& choice(const std::string& name, std::string& target,
                  const std::vector<std::string>& allowed, const std::string& help);
  Options& duration(const std::string& name, std::optional<Seconds>& target,
                    const std::string& help);
  Options& version(std::optional<SpirvVersion>& target, const std::string& help);

  template <class Target>
  Options& number(const std::string& name, Target& target, std::uint64_t low, std::uint64_t high,
                  const std::string& help) {
    return anyNumber(name, low, high, help, [&target](std::uint64_t value) {
      target = static_cast<std::remove_cvref_t<decltype(*std::optional(target))>>(value);
    });
  }

  // These apply to the option declared last.
  Options& required();
  Options& excludes(const std::string& other);

 private:
  Options& anyNumber(const std::string& name, std::uint64_t low, std::uint64_t high,
                     const std::string& help, const std::function<void(std::uint64_t)>& store);

  CLI::App& app_;
};

class Subcommand {
 public:
  virtual ~Subcommand() = default;
  virtual void declare(Options& options) = 0;
  virtual Exit run() = 0;
};

struct SubcommandEntry {
  std::string name;
  std::string summary;  // Empty for one that users do not call.
  std::string example;
  std::unique_ptr<Subcommand> subcommand;
};

// Parses the command line and runs the subcommand that it names.
Exit dispatch(std::vector<SubcommandEntry> entries, const std::function<std::string()>& version,
              int argc, char** argv);

}  // namespace cfgsmith::cli
