// From test.spv, by spirv-cross. It does not fail in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(set = 0, binding = 1, std430) buffer _2_3
{
    uint _m0;
} _3;

uint _21()
{
    uint _23 = 0u;
    uint _24[8];
    for (uint _26 = 0u; _26 < 8u; )
    {
        _24[2] = _26;
        _23 += _24[1184269866u & 7u];
        _26++;
        continue;
    }
    return _23;
}

void main()
{
    _3._m0 = _21();
}

