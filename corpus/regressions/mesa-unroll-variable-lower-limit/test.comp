// From test.spv, by spirv-cross. It still fails in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 2, local_size_y = 1, local_size_z = 1) in;

layout(set = 0, binding = 1, std430) buffer _4_5
{
    uint _m0[4];
} _5;

void main()
{
    uint _23 = 0u;
    int _27 = int(gl_LocalInvocationID.x);
    for (int _24 = 0; _24 >= _27; )
    {
        _23 = 4u;
        _24 -= 8;
        continue;
    }
    _5._m0[gl_LocalInvocationID.x] = _23;
}

