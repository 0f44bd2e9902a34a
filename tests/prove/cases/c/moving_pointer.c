// expect: same
unsigned before(const unsigned* items, unsigned count) {
  unsigned sum = 0;
  for (unsigned i = 0; i < count; i++) sum += items[i];
  return sum;
}

unsigned after(const unsigned* items, unsigned count) {
  unsigned sum = 0;
  for (unsigned i = 0; i < count; i++) sum += *items++;
  return sum;
}
