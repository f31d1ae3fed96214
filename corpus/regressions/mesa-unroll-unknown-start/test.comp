// From test.spv, by spirv-cross. It still fails in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(set = 0, binding = 0, std430) buffer _2_3
{
    uint _m0;
} _3;

layout(set = 0, binding = 1, std430) buffer _4_5
{
    uint _m0;
} _5;

void main()
{
    uint _19 = _3._m0;
    uint _27;
    for (;;)
    {
        _27 = _19 + uint(1);
        _19 = _27;
        if (_27 >= 4u)
        {
            break;
        }
        continue;
    }
    _5._m0 = _27;
}

