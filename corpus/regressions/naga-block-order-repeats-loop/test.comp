// From test.spv, by spirv-cross. It does not fail in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(set = 0, binding = 1, std430) buffer _2_3
{
    uint _m0;
} _3;

void main()
{
    uint _15 = 1u;
    for (;;)
    {
        uint _17 = _15;
        _3._m0 = _17;
        _15 = 0u;
        if (_17 != 0u)
        {
            break;
        }
        else
        {
            break;
        }
    }
    for (;;)
    {
        if (true)
        {
            break;
        }
        else
        {
        }
    }
}

