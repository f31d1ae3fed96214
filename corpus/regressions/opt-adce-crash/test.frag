// From test.spv, by spirv-cross. It does not fail in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.frag -o glsl.spv
#version 450

const bool _12 = false;

layout(set = 0, binding = 1, std430) buffer _3_4
{
    uint _m0;
} _4;

void _18()
{
    discard;
}

void main()
{
    uint _20;
    if (_12)
    {
        _18();
        _20 = min(0u, 0u);
    }
    else
    {
        discard;
    }
    _4._m0 = _20;
}

