// From test.spv, by spirv-cross. It does not fail in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

const bool _8 = false;

shared uint _12;

uvec2 _19()
{
    if (_8)
    {
        return uvec2(0u);
    }
    else
    {
        return uvec2(0u);
    }
    return uvec2(0u);
}

void main()
{
    for (;;)
    {
        atomicExchange(_12, _19().x);
        continue;
    }
}

