// From test.spv, by spirv-cross. It does not fail in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

uint _8()
{
    uint _12;
    uint _11 = 0u;
    uint _14 = 0u;
    uint _16;
    for (;;)
    {
        _12 = _11;
        _16 = 0u;
        if (_14 < 0u)
        {
            _11 = _12;
            _14 = 0u;
            continue;
        }
        else
        {
            break;
        }
    }
    return _12;
}

void main()
{
}

