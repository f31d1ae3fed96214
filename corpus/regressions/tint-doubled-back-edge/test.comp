// From test.spv, by spirv-cross. Whether it still fails is not known: it could not be tried safely, or the result settled nothing.
#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

void main()
{
    for (;;)
    {
        continue;
    }
}

