// From test.spv, by spirv-cross. It does not fail in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

void main()
{
    int _14;
    int _9 = 1;
    for (;;)
    {
        if (_9 <= 1)
        {
            _9++;
            continue;
        }
        else
        {
            _14 = 1;
            break;
        }
    }
    for (; _14 <= 1; )
    {
        _14++;
        continue;
    }
}

