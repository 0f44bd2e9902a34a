// expect: inconclusive
static unsigned next(unsigned* counter) { return ++*counter; }

unsigned before(unsigned start) { return next(&start) - next(&start); }

unsigned after(unsigned start) { return -1u; }
