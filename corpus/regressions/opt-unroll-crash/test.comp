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

const bool _12 = true;

layout(set = 0, binding = 1, std430) buffer _2_3
{
    uint _m0;
} _3;

void main()
{
    uint _17;
    if (_12)
    {
        _17 = 0u;
        uint _18;
        SPIRV_CROSS_UNROLL
        for (;;)
        {
            _18 = _17 + 1u;
            _3._m0 = 1u;
            if (_17 < 1u)
            {
                _17 = _18;
                continue;
            }
            else
            {
                break;
            }
        }
        return;
    }
    else
    {
        return;
    }
}

