#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

void main()
{
    switch (0u)
    {
        case 1u:
        {
            return;
        }
        case 2u:
        {
            uint _13 = 0u + 0u;
            if (false)
            {
                break;
            }
            else
            {
                break;
            }
        }
        default:
        {
            return;
        }
    }
    uint _15 = _13;
    return;
}

