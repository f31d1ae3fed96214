#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(set = 0, binding = 1, std430) buffer _2_3
{
    uint _m0;
} _3;

void main()
{
    uint _15 = 0u;
    if (true)
    {
        uint _15 = 1u;
    }
    _3._m0 = _15;
}

