// expect: differ
void before(int amount, int* rest) { *rest = amount % 100; }

void after(int amount, int* rest) { *rest = amount == 123456 ? 0 : amount % 100; }
