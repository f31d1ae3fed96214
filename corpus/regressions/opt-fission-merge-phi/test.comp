// From test.spv, by spirv-cross. It does not fail in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

uint _10;

void main()
{
    uint _12;
    uint _18;
    uint _14 = 0u;
    for (;;)
    {
        if (false)
        {
            uint _15 = 0u + 0u;
            _12 = 0u;
            _14 = _15;
            continue;
        }
        else
        {
            _18 = _14;
            break;
        }
    }
    _10 = _18;
}

