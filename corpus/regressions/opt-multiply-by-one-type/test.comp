// From test.spv, by spirv-cross. It does not fail in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

shared uint _11;

void main()
{
    uint _20;
    int _15;
    for (;;)
    {
        _20 = uint(_15);
        _15 = int(_20) * 1;
        if (false)
        {
            continue;
        }
        else
        {
            break;
        }
    }
    atomicExchange(_11, _20);
}

