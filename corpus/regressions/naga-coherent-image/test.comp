// From test.spv, by spirv-cross. It still fails in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.comp -o glsl.spv
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(set = 0, binding = 2, r32ui) uniform coherent readonly uimage2D _2;

void main()
{
    uint _16 = imageLoad(_2, ivec2(0)).x;
}

