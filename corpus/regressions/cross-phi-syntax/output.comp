#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

void main()
{
    if (true)
    {
        uint _13;
        if (true)
        {
            _13 = 0u;
        }
        else
        {
            _13 = 0u;
        }
    }
    else
    {
        return;
    }
    uint _14 = uint _13;
    return;
}

