// Targets by name.
#pragma once

#include <filesystem>
#include <memory>

#include "emit/test.hpp"
#include "runner/target.hpp"

namespace cfgsmith {

// `vulkan:ICD.json#1` has the argument `ICD.json` and the device 1.
struct TargetOptions {
  std::string argument;
  std::optional<std::uint32_t> device;
  std::filesystem::path scratch;
  // For a driver to say how many devices it has.
  std::function<void(std::uint32_t)> onDevices;
};

// Throws an InputError if the target cannot be set up.
std::unique_ptr<Target> makeTarget(const std::string& name, const std::filesystem::path& scratch,
                                   const std::function<void(std::uint32_t)>& onDevices);

// Each of these throws an InputError if the kind of target is unknown.
void requireKnownFamily(const std::string& name);
// The name with any path made absolute, so that it means the same from every folder.
std::string normalisedTarget(const std::string& name);
// What follows its family's name.
TargetOptions optionsOfTarget(const std::string& name);
// For a tool: the path that the name gives, or else the tool's usual name.
std::string programOfTarget(const std::string& name);
// Whether it stands for every device of a driver.
bool namesAllDevices(const std::string& name);
// The programs, scripts and libraries that the name leads to.
std::vector<std::filesystem::path> filesOfTarget(const std::string& name);
// Whether a shell command seems to need the current folder.
bool namesRelativePath(const std::string& command);

inline bool isSharedLibrary(const std::filesystem::path& path) { return path.extension() == ".so"; }

}  // namespace cfgsmith
