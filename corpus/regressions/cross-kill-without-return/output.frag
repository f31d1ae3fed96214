#version 450

uvec2 f1()
{
    discard;
}

void main()
{
    uvec2 _9 = f1();
}

