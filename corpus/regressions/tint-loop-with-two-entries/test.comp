// From test.spv, by spirv-cross. It does not fail in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

void main()
{
    for (;;)
    {
        uint _14;
        if (false)
        {
            _14 = 0u;
            for (;;)
            {
                bool _15 = _14 == 0u;
                if (_15)
                {
                    break;
                }
                else
                {
                    _14 = 0u;
                }
            }
            if (false)
            {
                continue;
            }
            else
            {
                break;
            }
        }
        _14 = 0u;
        for (;;)
        {
            bool _15 = _14 == 0u;
            if (_15)
            {
                break;
            }
            else
            {
                _14 = 0u;
            }
        }
        if (false)
        {
            continue;
        }
        else
        {
            break;
        }
    }
}

