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
    uint _20 = (gl_GlobalInvocationID.x * 7u) + 1u;
    uint _33;
    uint _21 = gl_GlobalInvocationID.x;
    uint _29;
    uint _30;
    for (;;)
    {
        _29 = _21 + 7u;
        _30 = _20 + 1u;
        _20 = 0u;
        _33 = _29 * 7u;
        _21 = _33;
        if (_5._m0[_30] == 0u)
        {
            break;
        }
        else
        {
            continue;
        }
    }
    _6._m0[gl_GlobalInvocationID.x] = _33 << 7u;
}

