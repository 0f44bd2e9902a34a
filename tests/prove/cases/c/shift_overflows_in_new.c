// expect: differ
unsigned before(unsigned char byte) { return (unsigned)byte << 24; }

unsigned after(unsigned char byte) { return byte << 24; }
