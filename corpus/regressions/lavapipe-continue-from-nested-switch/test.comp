// From test.spv, by spirv-cross. Whether it still fails is not known: once compiled, it is not seen to give the test's expected result.
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(set = 0, binding = 1, std430) buffer _2_3
{
    uint _m0;
} _3;

void main()
{
    uint _15 = 1u;
    uint _17;
    for (;;)
    {
        _17 = _15;
        _3._m0 = _17;
        _15 = _17 + 1u;
        do
        {
            switch (_17)
            {
                case 1u:
                {
                    if (false)
                    {
                        break;
                    }
                    else
                    {
                        continue;
                    }
                }
            }
            _15 = 0u;
            break;
        } while(false);
        break;
    }
}

