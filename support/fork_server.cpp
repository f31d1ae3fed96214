#include "support/fork_server.hpp"

#include <elf.h>

#include <cstring>
#include <fstream>

#include "support/output_log.hpp"
#include "support/preloads.hpp"

namespace cfgsmith {
namespace {

bool isBinary(const std::filesystem::path& program) {
  std::string magic(SELFMAG, '\0');
  std::ifstream(program).read(magic.data(), SELFMAG);
  return magic == ELFMAG;
}

}  // namespace

ForkServer::ForkServer(const std::string& program) {
  const auto path = findProgram(program);
  // env would take a name with an equals sign for a setting.
  if (!path || !isBinary(*path) || path->string().find('=') != std::string::npos ||
      std::getenv("LD_PRELOAD") != nullptr || !findProgram("env"))
    return;
  // A program that ignores the library only prints its version.
  server_.emplace(std::vector<std::string>{"env", "LD_BIND_NOW=1", "LD_PRELOAD=" + pathOfForkLoop(),
                                           *path, "--version"},
                  Process::Group::Parents);
  if (!receiveWord()) server_.reset();
}

std::optional<std::uint32_t> ForkServer::receiveWord() {
  std::uint32_t word = 0;
  const std::optional<std::string> bytes = server_->receive(sizeof(word), {});
  if (!bytes) return std::nullopt;
  std::memcpy(&word, bytes->data(), sizeof(word));
  return word;
}

std::optional<ProcessEnd> ForkServer::run(const std::vector<std::string>& command) {
  if (!server_) return std::nullopt;
  std::string request;
  for (const std::string& argument : command) request.append(argument).push_back('\0');
  const auto length = static_cast<std::uint32_t>(request.size());
  server_->send(request.insert(0, reinterpret_cast<const char*>(&length), sizeof(length)));
  OutputLog log;
  std::optional<std::uint32_t> size;
  while ((size = receiveWord()) > 0U) log.append(server_->receive(*size, {}).value_or(""));
  const std::optional<std::uint32_t> status = size ? receiveWord() : std::nullopt;
  if (!status) {
    server_.reset();
    return std::nullopt;
  }
  ProcessEnd end = ProcessEnd::of(static_cast<int>(*status));
  end.output = log.text();
  return end;
}

}  // namespace cfgsmith
