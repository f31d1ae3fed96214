// From test.spv, by spirv-cross. It does not fail in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

const uint _8 = 0u;
const bool _9 = false;

shared uint _11;

void main()
{
    uint _17;
    switch (_8)
    {
        case 0u:
        {
            return;
        }
        default:
        {
            _17 = min(_8, 0u);
            break;
        }
    }
    atomicExchange(_11, _17);
}

