// A file that a user wants reduced: a module, a shader's source or an Amber script.
#pragma once

#include "corpus/amber_shaders.hpp"

namespace cfgsmith {

struct UserModule {
  Words words;        // They may be invalid.
  std::string place;  // The file, and for a script's shader the line.
  std::string name;   // In its script.
};

struct UserInput {
  std::vector<UserModule> modules;
  std::optional<AmberScript> script;
};

// The first rule that a function breaks in the way that it is written.
std::optional<std::string> writtenFlawIn(const Words& module);
// That, or what stands of the linked validator's objection.
std::optional<std::string> invalidity(const Words& module);

// Throws an InputError that names `source`, the place and the cause.
UserInput readUserInput(std::string_view contents, const std::string& source);

}  // namespace cfgsmith
