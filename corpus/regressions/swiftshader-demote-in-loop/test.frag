// From test.spv, by spirv-cross. It still fails in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.frag -o glsl.spv
#version 450
#extension GL_EXT_demote_to_helper_invocation : require

layout(set = 0, binding = 1, std430) buffer _2_3
{
    uint _m0;
} _3;

void main()
{
    uint _14 = 1u;
    for (;;)
    {
        uint _16 = _14;
        _3._m0 = _16;
        _14 = 0u;
        demote;
        if (_16 == 0u)
        {
            break;
        }
        else
        {
        }
    }
}

