// From test.spv, by spirv-cross. It does not fail in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

void main()
{
    uint _12 = 8u;
    int _14 = 0;
    for (;;)
    {
        if (_14 != 0)
        {
            return;
        }
        if (_14 < 1)
        {
            _12 = 8u;
            _14++;
            continue;
        }
        else
        {
            break;
        }
    }
}

