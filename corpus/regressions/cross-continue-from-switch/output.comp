#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(set = 0, binding = 1, std430) buffer _2_3
{
    uint _m0;
} _3;

void main()
{
    uint _14 = 1u;
    uint _16;
    for (;;)
    {
        _16 = _14;
        _3._m0 = _16;
        _14 = 0u;
        bool _20_ladder_break = false;
        do
        {
            if (_16 == 0u)
            {
                _20_ladder_break = true;
                break;
            }
            else
            {
                continue;
            }
        } while(false);
        if (_20_ladder_break)
        {
            break;
        }
        return;
    }
}

