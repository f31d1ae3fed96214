#pragma once

#include "generator/growth/source_program.hpp"
#include "model/graph.hpp"

namespace cfgsmith::source {

enum class FrontEnd : std::uint8_t {
  Glslang,
  Dxc,           // As with -fcgl.
  DxcLegalised,  // After spirv-opt has merged returns, removed dead branches and merged blocks.
};

// The graph that a compiler gives the function, in canonical form.
Graph layOut(const Body& function, FrontEnd frontEnd);

}  // namespace cfgsmith::source
