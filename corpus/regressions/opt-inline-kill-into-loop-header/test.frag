// From test.spv, by spirv-cross. It does not fail in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.frag -o glsl.spv
#version 450

void _10()
{
    discard;
}

void main()
{
    if (!false)
    {
        do
        {
            _10();
            if (false)
            {
                break;
            }
            else
            {
            }
        } while (false);
        discard;
    }
}

