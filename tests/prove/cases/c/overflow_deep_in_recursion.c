// expect: unequal --budget 2
// They differ from 71,583 up.
int before(int n) {
  if (n <= 0 || n > 100000) return 0;
  long long r = 30000LL * n;
  return r > 2147483647 ? -1 : (int)r;
}

static int g(int n) {
  if (n <= 0) return 0;
  return g(n - 1) + 30000;
}
int after(int n) {
  if (n > 100000) return 0;
  return g(n);
}
