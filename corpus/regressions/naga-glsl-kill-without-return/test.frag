// From test.spv, by spirv-cross. Whether it still fails is not known: glslang does not compile it.
#version 450

uvec2 f1()
{
    discard;
}

void main()
{
    uvec2 _9 = f1();
    discard;
}

