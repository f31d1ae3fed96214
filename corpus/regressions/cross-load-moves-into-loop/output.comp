#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(set = 0, binding = 1, std430) buffer _2_3
{
    uint _m0;
} _3;

void main()
{
    uint _15 = 0u;
    uint _14 = 7u;
    uint _18;
    for (;;)
    {
        _18 = _14;
        _3._m0 = _15;
        _14 = 0u;
        _15 = 7u;
        if (_18 != 0u)
        {
            continue;
        }
        else
        {
            break;
        }
    }
}

