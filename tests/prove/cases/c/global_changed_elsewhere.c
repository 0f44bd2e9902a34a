// expect: inconclusive
static unsigned rate = 5;

void set_rate(unsigned wanted) { rate = wanted; }

unsigned before(unsigned count) { return count * rate; }

unsigned after(unsigned count) { return count * 5; }
