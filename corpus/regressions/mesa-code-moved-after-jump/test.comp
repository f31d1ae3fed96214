// From test.spv, by spirv-cross. It does not fail in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

void main()
{
    for (;;)
    {
        switch (0u)
        {
            case 2u:
            {
                if (false)
                {
                    if (false)
                    {
                        continue;
                    }
                    else
                    {
                        return;
                    }
                }
                else
                {
                    return;
                }
                if (false)
                {
                    continue;
                }
                else
                {
                    return;
                }
            }
            default:
            {
                return;
            }
        }
        return;
    }
}

