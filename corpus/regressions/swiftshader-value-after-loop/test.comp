// From test.spv, by spirv-cross. It still fails in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 2, local_size_y = 1, local_size_z = 1) in;

layout(set = 0, binding = 0, std430) buffer _4_5
{
    uint _m0[];
} _5;

layout(set = 0, binding = 1, std430) buffer _4_6
{
    uint _m0[];
} _6;

void main()
{
    _6._m0[gl_GlobalInvocationID.x] = gl_GlobalInvocationID.x + 1u;
    uint _23;
    for (;;)
    {
        _23 = _6._m0[gl_GlobalInvocationID.x];
        _6._m0[gl_GlobalInvocationID.x] = 0u;
        if (_5._m0[_23] == 0u)
        {
            break;
        }
        else
        {
        }
    }
    _6._m0[gl_GlobalInvocationID.x] = _23;
}

