// expect: unequal --budget 2
// They differ above two thousand million.
int before(int n) {
  if (n < 0) return 0;
  int i = 0;
  while (i < n) i++;
  if (i > 2000000000) return 1;
  int t = i + 147483647;
  while (t > 2147483640) t--;
  return 0;
}

int after(int n) {
  if (n < 0) return 0;
  int i = 0;
  while (i < n) i++;
  if (i > 2000000000) return 2;
  int t = i + 147483647;
  while (t > 2147483640) t--;
  return 0;
}
