// The shaders that go with a test's own in a graphics pipeline.
#pragma once

#include "spirv/module.hpp"

namespace cfgsmith {

// Makes vertices 0 to 2 one triangle that covers the viewport.
Words coveringVertexShader();
// Makes the flat word at location 0 the colour.
Words forwardingFragmentShader();

}  // namespace cfgsmith
