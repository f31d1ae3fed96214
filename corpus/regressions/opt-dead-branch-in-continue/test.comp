// From test.spv, by spirv-cross. It does not fail in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

const bool _12 = false;

layout(set = 0, binding = 1, std430) buffer _2_3
{
    uint _m0;
} _3;

uvec2 _20()
{
    if (_12)
    {
        return uvec2(0u);
    }
    else
    {
        return uvec2(0u);
    }
    return uvec2(0u);
}

void main()
{
    for (;;)
    {
        _3._m0 = _20().x;
        continue;
    }
}

