// From test.spv, by spirv-cross. It does not fail in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

const bool _9 = true;

shared uint _11;

uint _13()
{
    uint _15;
    if (_9)
    {
        if (!_9)
        {
            _15 = 0u;
        }
        return _15;
    }
    for (;;)
    {
        _15 = 0u;
    }
    return 0u;
}

void main()
{
    atomicExchange(_11, _13());
}

