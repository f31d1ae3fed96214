#include "cli/options.hpp"

#include <absl/strings/numbers.h>
#include <absl/time/time.h>

#include <CLI/CLI.hpp>

#include "support/error.hpp"

namespace cfgsmith::cli {

Options& Options::flag(const std::string& name, bool& target, const std::string& help) {
  app_.add_flag(name, target, help);
  return *this;
}

Options& Options::text(const std::string& name, std::string& target, const std::string& help) {
  app_.add_option(name, target, help)->capture_default_str();
  return *this;
}

Options& Options::text(const std::string& name, std::optional<std::string>& target,
                       const std::string& help) {
  app_.add_option_function<std::string>(
      name, [&target](const std::string& given) { target = given; }, help);
  return *this;
}

Options& Options::texts(const std::string& name, std::vector<std::string>& target,
                        const std::string& help) {
  // An option that took several values would swallow the positional arguments after it.
  app_.add_option(name, target, help)->allow_extra_args(!name.starts_with('-'));
  return *this;
}

Options& Options::choice(const std::string& name, std::string& target,
                         const std::vector<std::string>& allowed, const std::string& help) {
  app_.add_option(name, target, help)->check(CLI::IsMember(allowed))->capture_default_str();
  return *this;
}

Options& Options::duration(const std::string& name, std::optional<Seconds>& target,
                           const std::string& help) {
  const auto parse = [name, &target](const std::string& text) {
    absl::Duration length;
    if (!absl::ParseDuration(text, &length) || length < absl::ZeroDuration()) {
      throw InputError("{}: '{}' is not a duration such as 30s, 10m or 8h", name, text);
    }
    target = Seconds(absl::ToDoubleSeconds(length));
  };
  app_.add_option_function<std::string>(name, parse, help)->type_name("DURATION");
  return *this;
}

Options& Options::version(std::optional<SpirvVersion>& target, const std::string& help) {
  std::vector<std::string> known;
  for (unsigned minor = 0; minor <= kNewestSpirv.minor; ++minor)
    known.push_back(fmt::format("1.{}", minor));
  const auto parse = [&target](const std::string& text) {
    target = SpirvVersion{static_cast<unsigned>(text.back() - '0')};
  };
  app_.add_option_function<std::string>("--spirv-version", parse, help)
      ->check(CLI::IsMember(known));
  return *this;
}

Options& Options::anyNumber(const std::string& name, std::uint64_t low, std::uint64_t high,
                            const std::string& help,
                            const std::function<void(std::uint64_t)>& store) {
  const auto parse = [=](const std::string& text) {
    std::uint64_t value = 0;
    if (!absl::SimpleAtoi(text, &value) || value < low || value > high) {
      throw InputError("{}: '{}' is not a whole number from {} to {}", name, text, low, high);
    }
    store(value);
  };
  app_.add_option_function<std::string>(name, parse, help)->type_name("N");
  return *this;
}

Options& Options::required() {
  app_.get_options().back()->required();
  return *this;
}

Options& Options::excludes(const std::string& other) {
  app_.get_options().back()->excludes(other);
  return *this;
}

Exit dispatch(std::vector<SubcommandEntry> entries, const std::function<std::string()>& version,
              int argc, char** argv) {
  CLI::App app("A control-flow fuzzer for SPIR-V compilers.", "cfgsmith");
  app.set_version_flag("--version", version);
  app.require_subcommand(1);
  for (const SubcommandEntry& entry : entries) {
    CLI::App& command = *app.add_subcommand(entry.name, entry.summary);
    command.footer("Example:\n  cfgsmith " + entry.name + " " + entry.example);
    if (entry.summary.empty()) command.group("");
    Options options(command);
    entry.subcommand->declare(options);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? Exit::Success : Exit::BadInput;
  }
  const std::string& chosen = app.get_subcommands().front()->get_name();
  return std::ranges::find(entries, chosen, &SubcommandEntry::name)->subcommand->run();
}

}  // namespace cfgsmith::cli
