#pragma once

#include "spirv/module.hpp"

namespace cfgsmith {

// Makes vertices 0 to 2 one triangle that covers the viewport.
Words coveringVertexShader();

}  // namespace cfgsmith
