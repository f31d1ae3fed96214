// From test.spv, by spirv-cross. It does not fail in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(set = 0, binding = 1, std430) buffer _4_5
{
    uint _m0[];
} _5;

void main()
{
    uint _18 = 0u;
    if ((gl_GlobalInvocationID.x * 4u) != 0u)
    {
        for (;;)
        {
            _5._m0[0u] = 0u;
        }
        return;
    }
    else
    {
        _5._m0[0u] = 4u;
    }
    _5._m0[0u] = 4u;
}

