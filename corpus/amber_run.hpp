// What an AmberScript does, if that is to run one pipeline once and then check its buffers.
#pragma once

#include "corpus/amber_data.hpp"
#include "emit/module_interface.hpp"
#include "emit/program/features.hpp"

namespace cfgsmith {

struct AmberRun {
  struct Binding {
    std::size_t line;
    std::string buffer;
    std::string kind;  // `storage`, `uniform` or `storage_image`.
  };

  std::string source;
  std::size_t line = 0;  // Of its RUN.
  // The one that the work suits: a dispatch, points or a row of pixels.
  ShaderStage stage = ShaderStage::Compute;
  std::uint32_t count = 0;  // Of workgroups, points or pixels.

  std::string shader;  // Any other only completes the pipeline.
  std::map<std::uint32_t, std::uint32_t> specialization;
  std::map<BindingPoint, Binding> bindings;
  std::string colour;  // The image that it draws to, if it names one.
  AmberDataByName buffers;
  std::vector<AmberCheck> checks;
};

// Throws an InputError if the script is wrong, and an Untranslatable if it does anything else.
AmberRun runOf(const AmberScript& script);

// The flags of a shader's SHADER_OPTIMIZATION, and its line.
AmberCommand optimisationOf(const AmberScript& script, const std::string& shader);

}  // namespace cfgsmith
