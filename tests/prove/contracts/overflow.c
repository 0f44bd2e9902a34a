// expect: holds
int halfway(int low, int high) {
  //@ requires 0 <= low && low <= high
  //@ ensures low <= \result && \result <= high
  return low + (high - low) / 2;
}

// expect: violated undefined
int mean(int low, int high) {
  //@ requires 0 <= low && low <= high
  return (low + high) / 2;
}

// expect: holds
int leading(const char* text) {
  //@ ensures strlen(text) == 0 ==> \result == 0
  return text[0];
}

#define MOST (1 << 4)
#ifndef SMALL
// expect: violated
int capped(const int* n, char unit) {
  //@ requires n.length > 0
  //@ ensures unit == 'k' && *n > 0 ==> \result < MOST;
  return *n > MOST && unit == 'k' ? MOST : 0;
}
#endif
