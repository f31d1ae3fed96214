// From test.spv, by spirv-cross. It does not fail in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

void _17(uint _18, uint _19)
{
}

void main()
{
    uint _14;
    uint _15;
    for (;;)
    {
        _14 = 0u + 0u;
        _15 = 0u >> 0u;
        if (false)
        {
            continue;
        }
        else
        {
            break;
        }
    }
    _17(_15, _14);
}

