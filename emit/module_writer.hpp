#pragma once

#include "emit/program/program.hpp"

namespace cfgsmith {

// What the functions of a test's module share.
class ModuleWriter {
 public:
  static Words write(const Program& program);

  const Program& program;
  SpirvBuilder module;
  Id firstFunction;
  Id glsl;
  std::vector<Id> ids;  // By value; 0 until it is written.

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

  // These add to the current function.
  Id inputElement(Id index) { return element(decisions_, index); }
  Id traceElement(Id index) { return element(trace_, index); }

 private:
  explicit ModuleWriter(const Program& source);
  Id element(Id buffer, Id index);
  void declareEntryPoint();

  spv::StorageClass bufferStorage_;
  Id elementPointer_ = 0;
  Id decisions_ = 0;
  Id trace_ = 0;
  Operands interface_;
  absl::flat_hash_map<std::string, Id> made_;
};

}  // namespace cfgsmith
