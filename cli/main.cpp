#include "cli/output.hpp"
#include "cli/subcommands.hpp"

int main(int argc, char** argv) {
  using namespace cfgsmith::cli;
  try {
    std::vector<SubcommandEntry> entries;
    for (const auto make : {generateCommand, runCommand}) entries.push_back(make());
    const Exit status = dispatch(std::move(entries), [] { return std::string("0"); }, argc, argv);
    flush();
    return static_cast<int>(status);
  } catch (const std::exception& error) {
    say("cfgsmith: {}", error.what());
    return static_cast<int>(Exit::BadInput);
  }
}
