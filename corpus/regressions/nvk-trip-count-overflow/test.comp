// From test.spv, by spirv-cross. It does not fail in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
#if defined(GL_EXT_control_flow_attributes)
#extension GL_EXT_control_flow_attributes : require
#define SPIRV_CROSS_FLATTEN [[flatten]]
#define SPIRV_CROSS_BRANCH [[dont_flatten]]
#define SPIRV_CROSS_UNROLL [[unroll]]
#define SPIRV_CROSS_LOOP [[dont_unroll]]
#else
#define SPIRV_CROSS_FLATTEN
#define SPIRV_CROSS_BRANCH
#define SPIRV_CROSS_UNROLL
#define SPIRV_CROSS_LOOP
#endif
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

const uint _81 = 0u;

layout(set = 0, binding = 0, std430) buffer _5_8
{
    uint _m0[];
} _8;

layout(set = 0, binding = 1, std430) buffer _5_9
{
    uint _m0[];
} _9;

uint _1()
{
    uint _18 = 1u;
    uint _19 = _8._m0[gl_GlobalInvocationID.x];
    switch (_19 & 1u)
    {
        case 1u:
        {
            _18 += 3674312685u;
            if ((_19 & 2u) == 0u)
            {
                break;
            }
            else
            {
                break;
            }
        }
        default:
        {
            if ((_19 & 2u) != 0u)
            {
                _18 += 479680206u;
                break;
            }
            else
            {
                break;
            }
        }
    }
    return _18 + 2743714650u;
}

uint _60()
{
    uint _65 = 1u;
    uint _66 = _8._m0[gl_GlobalInvocationID.x + 64u];
    if ((_66 & 1u) == 0u)
    {
        uint _85 = _65 + 479680206u;
        return _85;
    }
    else
    {
        if (_81 == 0u)
        {
        }
        else
        {
            uint _85 = _65 + 479680206u;
            return _85;
        }
    }
    return _65 + 3674312685u;
}

uvec3 _90(uint _126, uint _127, uint _128)
{
    uint _129 = _128;
    uint _130 = _126;
    uint _131 = _127;
    uint _132 = 7u;
    _129 = (_129 + ((_131 * 5u) + _132)) + 2298633409u;
    uint _134 = 4294967291u;
    int _137 = -2147483645;
    SPIRV_CROSS_UNROLL
    for (;;)
    {
        uint _152 = _131;
        uint _156 = (_152 * 7u) + _132;
        _131 = _156;
        _129 = (_129 + _156) * 479680207u;
        if (4294967293u < _134)
        {
            break;
        }
        else
        {
            _129 = (_129 + _131) + 3674312685u;
            _134 += 2u;
            int _172 = _137;
            _137 = _172 + 3;
            if (!(_172 >= (-2147483635)))
            {
                continue;
            }
            else
            {
                break;
            }
        }
    }
    uint _184 = (_131 * 11u) + _132;
    return uvec3(_130, _184, (_129 + _184) ^ 3795028682u);
}

uint _89()
{
    uint _92 = 1u;
    uint _93 = _8._m0[gl_GlobalInvocationID.x + 128u];
    uint _94 = gl_GlobalInvocationID.x;
    uint _95 = 7u;
    uint _112 = (_94 * 3u) + _95;
    uvec3 _115 = _90(_93, _112, (_92 + _112) * 2065550767u);
    uint _117 = _115.y;
    _94 = _117;
    return (_115.z + _117) * 2065550767u;
}

void main()
{
    _9._m0[gl_GlobalInvocationID.x] = _1();
    _9._m0[gl_GlobalInvocationID.x + 64u] = _60();
    _9._m0[gl_GlobalInvocationID.x + 128u] = _89();
}

