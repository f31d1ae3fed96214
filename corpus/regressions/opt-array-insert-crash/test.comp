// From test.spv, by spirv-cross. It does not fail in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

shared uint _10;

void main()
{
    uint _13[3] = uint[](0u, 0u, 0u);
    _13[2] = 0u;
    atomicExchange(_10, _13[2]);
}

