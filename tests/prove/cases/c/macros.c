// expect: same
#include <limits.h>

typedef unsigned cents;
#define TWICE(n) n + n
#define LESS(n) ((n)-1)
#ifdef INT_MAX
#define RATE 3
#else
#define RATE 4
#endif

cents before(cents amount) { return TWICE(amount) * RATE + LESS(amount) + (cents)-1 + (cents)(amount & 1); }

cents after(cents amount) { return 5 * amount - 2 + amount % 2; }
