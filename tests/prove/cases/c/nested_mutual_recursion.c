// expect: differ
// The inner recursion hides when the outer one calls itself.
unsigned before(unsigned n);
static unsigned g(unsigned n, unsigned k) {
  unsigned r = before(n - 1);
  if (k > 0) return 1u + g(n, k - 1);
  return r;
}
unsigned before(unsigned n) {
  if (n == 0) return 0;
  return 1u + g(n, 0);
}

unsigned after(unsigned n) { return n > 5000 ? 7 : n; }
