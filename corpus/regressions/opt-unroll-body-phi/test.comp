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

void main()
{
    uint _10;
    uint _13;
    _10 = 1u;
    _13 = 1u;
    uint _11;
    uint _14;
    SPIRV_CROSS_UNROLL
    for (;;)
    {
        _14 = _13 + 1u;
        uint _15 = _10;
        if (_13 < 4u)
        {
            _11 = 1u;
            _10 = _11;
            _13 = _14;
            continue;
        }
        else
        {
            break;
        }
    }
}

