// From test.spv, by spirv-cross. It does not fail in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

const bool _7 = false;
const uint _8 = 0u;

shared uint _10;

void main()
{
    atomicExchange(_10, 0u);
    if (_7)
    {
        switch (_8)
        {
            case 1u:
            {
                do
                {
                    return;
                } while(false);
                return;
            }
        }
        if (_7)
        {
            return;
        }
        else
        {
        }
    }
}

