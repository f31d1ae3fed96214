// From test.spv, by spirv-cross. It does not fail in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(set = 0, binding = 0, std430) buffer _3_4
{
    uint _m0[];
} _4;

void main()
{
    do
    {
        if (_4._m0[1u] != 0u)
        {
            for (;;)
            {
                _4._m0[1u] = 0u;
            }
            break;
        }
        else
        {
            break;
        }
    } while (_4._m0[0u] != 0u);
}

