// From test.spv, by spirv-cross. Whether it still fails is not known: it could not be tried safely, or the result settled nothing.
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(constant_id = 0) const uint _5 = 0u;

layout(set = 0, binding = 1, std430) buffer _3_4
{
    uint _m0[];
} _4;

void main()
{
    int _20[2] = int[](0, 0);
    _20[1] = -6;
    if (false)
    {
        _4._m0[_5] = uint(_20[0]);
        return;
    }
}

