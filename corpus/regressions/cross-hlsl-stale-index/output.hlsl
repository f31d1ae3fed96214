RWByteAddressBuffer _4 : register(u1, space0);

void comp_main()
{
    int _16 = 1;
    _4.Store(0, 0u);
    _16 = 0;
    _4.Store(0, _4.Load(uint(_16) * 4 + 0));
}

[numthreads(1, 1, 1)]
void main()
{
    comp_main();
}
