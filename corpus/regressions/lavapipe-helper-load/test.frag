// From test.spv, by spirv-cross. It still fails in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.frag -o glsl.spv
#version 450

layout(set = 0, binding = 0, std430) buffer _3_4
{
    uint _m0[];
} _4;

layout(set = 0, binding = 1, std430) buffer _3_5
{
    uint _m0[];
} _5;

void main()
{
    _5._m0[0u] = uint(int(dFdy(float(_4._m0[2u] & 2u))));
}

