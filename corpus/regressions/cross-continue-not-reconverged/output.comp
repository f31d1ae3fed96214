#version 450
#extension GL_EXT_maximal_reconvergence : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 2, local_size_y = 1, local_size_z = 1) in;

layout(set = 0, binding = 0, std430) buffer decisions
{
    uint _m0[];
} decisions_1;

layout(set = 0, binding = 1, std430) buffer trace
{
    uint _m0[];
} trace_1;

[[maximally_reconverges]]
void main()
{
    uint _26 = gl_GlobalInvocationID.x * 8u;
    uint last_position = _26 + 7u;
    uint position = _26;
    uint _34 = subgroupOr(1u << (gl_GlobalInvocationID.x % 2u));
    trace_1._m0[position] = 0u;
    position = min((position + 1u), last_position);
    for (;;)
    {
        uint _40 = position;
        trace_1._m0[_40] = 1u;
        position = min((_40 + 1u), last_position);
        uint _45 = decisions_1._m0[_40];
        if (_45 != 0u)
        {
            uint _48 = position;
            trace_1._m0[_48] = 2u;
            position = min((_48 + 1u), last_position);
            if (decisions_1._m0[_48] == 0u)
            {
                uint _59 = position;
                uvec4 _62 = subgroupBallot(true);
                uint _63 = subgroupBallotBitCount(_62);
                uint _67 = decisions_1._m0[_59 + 16u];
                trace_1._m0[_59] = ((_63 - uint(bitCount(_67 & _34))) << 20u) + 4u;
                position = min((_59 + 1u), last_position);
                continue;
            }
            trace_1._m0[position] = 3u;
            position = min((position + 1u), last_position);
            uint _59 = position;
            uvec4 _62 = subgroupBallot(true);
            uint _63 = subgroupBallotBitCount(_62);
            uint _67 = decisions_1._m0[_59 + 16u];
            trace_1._m0[_59] = ((_63 - uint(bitCount(_67 & _34))) << 20u) + 4u;
            position = min((_59 + 1u), last_position);
            continue;
        }
        else
        {
            break;
        }
    }
    trace_1._m0[position] = 5u;
    position = min((position + 1u), last_position);
}

