// From test.spv, by spirv-cross. It still fails in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 2, local_size_y = 1, local_size_z = 1) in;

layout(set = 0, binding = 0, std430) buffer _5_8
{
    uint _m0[];
} _8;

layout(set = 0, binding = 1, std430) buffer _5_9
{
    uint _m0[];
} _9;

void main()
{
    if (_8._m0[0u] != 0u)
    {
        for (;;)
        {
            _8._m0[0u] = gl_GlobalInvocationID.x;
        }
        return;
    }
    else
    {
        do
        {
            if (_8._m0[gl_GlobalInvocationID.x] == 0u)
            {
                return;
            }
            else
            {
            }
        } while (false);
        _9._m0[0u] = 0u;
    }
    _8._m0[0u] = gl_GlobalInvocationID.x;
}

