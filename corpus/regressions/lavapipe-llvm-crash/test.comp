// From test.spv, by spirv-cross. It still fails in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(set = 0, binding = 0, std430) buffer _5_6
{
    uint _m0[];
} _6;

layout(set = 0, binding = 1, std430) buffer _5_7
{
    uint _m0[];
} _7;

uvec2 _34(uint _44, uint _45)
{
    if (_6._m0[_44] != 0u)
    {
        for (;;)
        {
            _6._m0[_44] = 0u;
        }
        return uvec2(0u);
    }
    else
    {
        _7._m0[_44] = 0u;
        if (true)
        {
            uint _57 = _44 * 21u;
            return uvec2(min(_57, _45), _57 + 7u);
        }
        for (;;)
        {
        }
        return uvec2(0u);
    }
    return uvec2(0u);
}

void _28(uint _31)
{
    uvec2 _33 = _34(_31, _31);
    _7._m0[0u] = _33.x;
    for (;;)
    {
        _7._m0[_33.x] = _33.y;
        if (_6._m0[0u] != 0u)
        {
        }
        else
        {
            break;
        }
    }
}

void main()
{
    _28(gl_GlobalInvocationID.x);
    _28(gl_GlobalInvocationID.x);
    _7._m0[7u] = 0u;
}

