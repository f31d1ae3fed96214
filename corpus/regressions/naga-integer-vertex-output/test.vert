// From test.spv, by spirv-cross. It still fails in the same way once compiled with: glslangValidator -V --target-env vulkan1.0 --quiet test.vert -o glsl.spv
#version 450

layout(location = 0) out uint _2;

void main()
{
    gl_Position = vec4((float(uint(gl_VertexIndex)) * 2.0) + 0.0, 0.0, 0.0, 1.0);
    gl_PointSize = 1.0;
    _2 = 3832567304u;
}

