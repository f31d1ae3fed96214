// From test.spv, by spirv-cross. It does not fail in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

void main()
{
    uint _12;
    uint _16;
    uint _11 = 0u;
    for (;;)
    {
        if (true)
        {
            _12 = min(0u, 0u);
            if (true)
            {
                _16 = _12;
                break;
            }
            else
            {
                _11 = _12;
                continue;
            }
        }
        else
        {
            _16 = _11;
            break;
        }
    }
    uint _17 = _16;
}

