// From test.spv, by spirv-cross. It still fails in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.vert -o glsl.spv
#version 450

layout(set = 0, binding = 1, std430) buffer _5_6
{
    uint _m0;
} _6;

void main()
{
    gl_Position = vec4((float(uint(gl_VertexIndex)) * 2.0) + 0.0, 0.0, 0.0, 1.0);
    gl_PointSize = 1.0;
    for (;;)
    {
        _6._m0 = 0u;
        for (;;)
        {
            break;
        }
        continue;
    }
}

