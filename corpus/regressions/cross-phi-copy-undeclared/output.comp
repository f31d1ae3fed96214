#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

void main()
{
    if (true)
    {
        if (true)
        {
        }
        else
        {
            uint _13;
            uint _13_copy;
            uint _14;
            _13 = 0u;
            _14 = 0u;
            for (;;)
            {
                uint _15 = _14;
                if (true)
                {
                    _13_copy = _13;
                    _13 = 0u;
                    _14 = _13_copy;
                }
                else
                {
                    break;
                }
            }
            return;
        }
    }
    else
    {
        uint _13;
        uint _14;
        _13 = 0u;
        _14 = 0u;
        for (;;)
        {
            uint _15 = _14;
            if (true)
            {
                _13_copy = _13;
                _13 = 0u;
                _14 = _13_copy;
            }
            else
            {
                break;
            }
        }
        return;
    }
}

