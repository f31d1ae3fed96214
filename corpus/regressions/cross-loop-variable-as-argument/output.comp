#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

void _13(out uint _20)
{
    _20 = 1u;
}

void main()
{
    _13(1u);
    uint _11 = 1u;
    for (;;)
    {
        _13(_11);
        if (false)
        {
            continue;
        }
        else
        {
            break;
        }
    }
}

