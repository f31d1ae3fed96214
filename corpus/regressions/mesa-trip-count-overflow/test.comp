// From test.spv, by spirv-cross. It still fails in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(set = 0, binding = 1, std430) buffer _2_3
{
    uint _m0;
} _3;

void main()
{
    for (uint _18 = 0u; _18 <= 2147483647u; _18++)
    {
        if (true)
        {
            break;
        }
        _3._m0 = 0u;
    }
}

