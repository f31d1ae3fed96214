// The evidence that lies in a module that a tool has written.
#pragma once

#include "harness/filing/inquiry.hpp"

namespace cfgsmith {

// Takes the module out of the shell's file, and keeps it as `stem`.spvasm, or as its bytes in
// `stem`.bin if it cannot be disassembled.
std::optional<Words> keepModule(Inquiry& inquiry, const std::string& file, const std::string& stem);
// The spirv-val that was built with the target, or else the one on the PATH.
std::string validatorBeside(const TargetInfo& target);

// After the tool's command has been run: keeps what it wrote to ScratchShell::kOutput, and adds the
// command that shows that to be invalid or wrong.
void addBadOutput(Inquiry& inquiry);

}  // namespace cfgsmith
