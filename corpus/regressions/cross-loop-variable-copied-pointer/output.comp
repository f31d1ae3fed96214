#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(set = 0, binding = 1, std430) buffer _2_3
{
    uint _m0;
} _3;

void main()
{
    int _29;
    _29 = 2147483647;
    uint _18 = 0u;
    int _19;
    for (;;)
    {
        _3._m0 = _18;
        _18 = 1u;
        int _26 = _19;
        _19 = 2147483645;
        if (_26 > 2147483645)
        {
            continue;
        }
        else
        {
            break;
        }
    }
}

