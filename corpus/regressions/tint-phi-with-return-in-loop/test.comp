// From test.spv, by spirv-cross. It does not fail in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

void main()
{
    uint _12;
    for (uint _11 = 3u; !true; _11 = _12)
    {
        _12 = min(3u, 3u);
        if (!(_11 == 3u))
        {
        }
        return;
    }
}

