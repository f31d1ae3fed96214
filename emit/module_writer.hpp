#pragma once

#include "emit/program/program.hpp"

namespace cfgsmith {

// Where a program's share of each starts, in a module that holds several.
struct Part {
  std::uint32_t input = 0;
  std::uint32_t trace = 0;
  std::uint32_t specialization = 0;
};

// What the functions of a test's module share.
class ModuleWriter {
 public:
  // Either one program, or hashed ones of one version and size, which the entry point calls in
  // turn.
  static Words write(std::span<const Program> programs);

  SpirvBuilder module;
  // Of the program that is being written.
  const Program* program;
  Part part;
  Id firstFunction;
  std::vector<Id> ids;  // By value; 0 until it is written.

  Id glsl;

  Id typeOf(ValueType type);
  // Makes something the first time that it is asked for.
  template <class Make>
  Id once(const std::string& name, Make make) {
    if (const auto known = made_.find(name); known != made_.end()) return known->second;
    const Id id = make();
    return made_[name] = id;
  }
  void enable(spv::Capability capability);
  void extend(const std::string& extension);
  Id import(std::string_view instructionSet);
  Id variable(spv::StorageClass storage, Id type, std::string_view name, Id initialiser = 0);
  Id resource(spv::StorageClass storage, Id type, std::string_view name, std::uint32_t binding);
  Id builtIn(spv::StorageClass storage, spv::BuiltIn which, ValueType type, const char* name);

  // These add to the current function.
  Id globalInvocation();
  Id inputElement(Id index) { return element(decisions_, index); }
  Id traceElement(Id index) { return element(trace_, index); }

 private:
  explicit ModuleWriter(const Program& first);
  void writeFunctions();
  Id writePack(std::span<const Program> programs);
  Id element(Id buffer, Id index);
  void declareEntryPoint(Id main);

  spv::StorageClass bufferStorage_;
  Id elementPointer_ = 0;
  Id decisions_ = 0;
  Id trace_ = 0;
  Operands interface_;
  absl::flat_hash_map<std::string, Id> made_;
};

}  // namespace cfgsmith
